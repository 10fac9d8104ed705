// The part of a gallery that depends on no method: its people, its calibration, and their names and verdicts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/gallery/decision.hpp>

namespace lineament {

/// What every `Gallery` shares.
class GalleryBase {
 public:
  /// Works out the thresholds for these people.
  GalleryBase(detail::Roster people, Calibration calibration)
      : people_(std::move(people)),
        calibration_(std::move(calibration)),
        thresholds_(calibration_.thresholds(template_counts())) {}

  /// What its thresholds rest on.
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }
  /// How many people have each number of templates.
  [[nodiscard]] const TemplateCounts& template_counts() const { return people_.counts(); }

  /// How many people are enrolled.
  [[nodiscard]] Index size() const { return people_.size(); }
  /// Whether somebody of this name is enrolled.
  [[nodiscard]] bool knows(std::string_view name) const { return people_.find(name) < size(); }

  /// A copy, in the order of the rows of `score`.
  [[nodiscard]] std::vector<Person> people() const {
    std::vector<Person> all;
    for (Index i = 0; i < size(); ++i) all.push_back(people_[i]);
    return all;
  }

  /// The file name of each of the person's samples, in the order of their enrolment. It is the last part of
  /// the sample's entry in `Labelled::sources`, or empty. Throws `InputError` if nobody has the name.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<std::string> sources(std::string_view name) const;

  /// The places, among those `sources`, of the samples that count in `Person::added`.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Index> added_places(std::string_view name) const;

  /// The places of the samples that came in a file of format version 1 or 2. `find` cannot tell those.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Index> unrecorded_places(std::string_view name) const;

  /// The person's row in `score`. Throws `InputError` if nobody has the name.
  [[nodiscard]] Index number_of(std::string_view name) const {
    const Index number = people_.find(name);
    if (number == size()) detail::fail("nobody called \"", printable(name), "\" is enrolled");
    return number;
  }

  /// Throws `InputError` if nobody has the name, or if the new one is not allowed or is somebody else's.
  LINEAMENT_FUNCTION void rename(std::string_view name, std::string_view to);

  /// Moves the thresholds to another rate. Throws `InputError` if the calibration lacks the evidence for it.
  void set_false_accept(double rate) {
    Calibration changed = calibration_;
    changed.set_false_accept(rate);
    thresholds_ = changed.thresholds(template_counts());
    calibration_ = std::move(changed);
  }

 protected:
  friend struct ModelSummary;

  /// The first word of a gallery's file, from format version 3 on.
  static constexpr std::int64_t mark = 0x7972656C6C6167;  // "gallery"

  /// What comes before the model in a file, so that it can be read without the model's type.
  void save_start(Writer& out, Index dimension) const { out.write(mark, dimension, people_, calibration_); }

  /// Reads what `save_start` wrote.
  static GalleryBase load_start(Reader& in, Index& dimension) {
    detail::require<FileError>(in.read<std::int64_t>() == mark,
                               "expected a gallery, got a single fitted part");
    dimension = in.read<Index>();
    return {in.read<detail::Roster>(), in.read<Calibration>()};
  }

  /// The people, in their compact form.
  [[nodiscard]] const detail::Roster& roster() const { return people_; }

  /// The query of `identify`, with the thresholds that these people ask for. The second candidate shows a
  /// tie.
  [[nodiscard]] LINEAMENT_FUNCTION detail::Query who_is_it(Top top,
                                                           const TemplateCounts* among = nullptr) const;

  /// The query of `verify`.
  [[nodiscard]] LINEAMENT_FUNCTION detail::Query is_it(std::string_view name) const;

  /// Puts names to the decisions, and finds ties.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Identification> identifications(
      const std::vector<detail::Decision>& decisions, Top top) const;

  /// What an enrolment needs to know of a sample.
  struct Facts {
    std::uint64_t fingerprint;  ///< Equal for equal samples.
    bool degraded;              ///< Whether it counts in `Person::degraded`.
  };

  /// Checks a name for each sample, and works out whose each will be. admit(sample) throws if it cannot be
  /// enrolled.
  [[nodiscard]] LINEAMENT_FUNCTION detail::EnrolmentPlan plan_enrolment(
      const std::vector<std::string>& names, const std::vector<std::string>& sources,
      detail::FunctionRef<Facts(Index)> admit) const;

  /// Makes the enrolment, unless `add_templates` throws. Of the `given` samples, the decisions are for the
  /// new ones.
  LINEAMENT_FUNCTION Enrolment commit(const detail::EnrolmentPlan& plan, Index given,
                                      const std::vector<detail::Decision>& decisions,
                                      detail::FunctionRef<void()> add_templates);

  /// The revision that erases these of the person's templates.
  [[nodiscard]] LINEAMENT_FUNCTION Revision erasure_of(std::string_view name,
                                                       std::vector<Index> places) const;

  /// The revision that gives one person's templates to another, less those that both have.
  [[nodiscard]] LINEAMENT_FUNCTION Revision merger_of(std::string_view name, std::string_view into) const;

  /// The place of the person's sample with this fingerprint.
  [[nodiscard]] LINEAMENT_FUNCTION std::optional<Index> place_of(std::string_view name,
                                                                 std::uint64_t fingerprint) const;

  /// Revises the roster, unless `revise_templates` throws. `learns` is the model's, and `lone_floor` the
  /// quality part's.
  LINEAMENT_FUNCTION Erasure apply(const Revision& revision, bool learns, std::optional<double> lone_floor,
                                   detail::FunctionRef<void()> revise_templates);

 private:
  [[nodiscard]] Candidate candidate(ScoredPerson scored) const {
    return {std::string(people_.name(scored.person)), scored.score};
  }

  template <class Test>
  [[nodiscard]] std::vector<Index> places_where(std::string_view name, const Test& test) const;

  /// Everything that can throw comes before the first assignment.
  void change(const TemplateCounts& after, detail::FunctionRef<void()> change_model) {
    Thresholds thresholds = calibration_.thresholds(after);
    change_model();
    thresholds_ = std::move(thresholds);
  }

  detail::Roster people_;
  Calibration calibration_;
  Thresholds thresholds_;
};

#if LINEAMENT_DEFINITIONS
std::vector<Identification> GalleryBase::identifications(const std::vector<detail::Decision>& decisions,
                                                         Top top) const {
  std::vector<Identification> results(decisions.size());
  for (std::size_t j = 0; j < decisions.size(); ++j) {
    const TopK& best = decisions[j].candidates;
    Identification& result = results[j];
    const bool tied = best.size() > 1 && best[0].score == best[1].score;
    result.verdict =
        decisions[j].verdict == Verdict::match && tied ? Verdict::ambiguous : decisions[j].verdict;
    for (Index i = 0; i < std::min(top.count, std::ssize(best)); ++i)
      result.candidates.push_back(candidate(detail::at(best, i)));
    if (result.verdict == Verdict::match) result.person = result.candidates.front().person;
  }
  return results;
}

detail::Query GalleryBase::who_is_it(Top top, const TemplateCounts* among) const {
  detail::require(top.count >= 1, "expected at least 1 candidate to list, got ", top.count);
  detail::require(top.tries >= 1 && top.tries <= 1 << 30, "expected from 1 to 2^30 tries, got ", top.tries);
  std::shared_ptr<Calibration> own;
  if (top.false_accept)
    (own = std::make_shared<Calibration>(calibration_))->set_false_accept(*top.false_accept);
  const Calibration& calibration = own ? *own : calibration_;
  const TemplateCounts& people = among != nullptr ? *among : template_counts();
  const auto tries = static_cast<double>(top.tries);
  return {calibration,
          people_,
          std::max<Index>(top.count, 2),
          std::nullopt,
          tries * static_cast<double>(people.people()),
          own || among != nullptr || top.tries > 1 ? calibration.thresholds(people, tries) : thresholds_,
          own};
}

detail::EnrolmentPlan GalleryBase::plan_enrolment(const std::vector<std::string>& names,
                                                  const std::vector<std::string>& sources,
                                                  detail::FunctionRef<Facts(Index)> admit) const {
  detail::EnrolmentPlan plan;
  std::vector<std::string> spellings;
  Index next = size();
  for (const std::vector<Index>& given : members_of(number_people(names))) {
    const std::string& name = detail::at(names, given.front());
    require_name(name);
    const Index like = people_.find_like(name);
    const Index number = like < size() ? like : next++;
    Person person = like < size() ? people_[like] : Person{name};
    spellings.push_back(person.name);
    if (canonical_name(person.name) != canonical_name(name)) spellings.push_back(name);

    detail::Fingerprints held(like < size() ? people_.samples_of(like) : std::vector<detail::LoggedSample>());
    std::vector<Index> own;
    for (const Index i : given) {
      const Facts facts = admit(i);
      if (!held.insert(facts.fingerprint)) continue;
      person.degraded += Index{facts.degraded};
      ++person.added;
      own.push_back(std::ssize(plan.fresh));
      plan.fresh.push_back(i);
      plan.labels.push_back(number);
      plan.log.add(
          {number, facts.fingerprint, i < std::ssize(sources) ? detail::at(sources, i) : std::string_view()});
    }
    if (own.empty()) continue;
    plan.samples.push_back(std::move(own));
    plan.people.emplace_back(number, std::move(person));
  }
  detail::require_distinct_names(spellings);
  return plan;
}

Revision GalleryBase::merger_of(std::string_view name, std::string_view into) const {
  Revision revision{number_of(name), {}, number_of(into)};
  detail::require(revision.person != revision.heir, "expected two people to merge, got \"", printable(name),
                  "\" twice");
  detail::Fingerprints held(people_.samples_of(*revision.heir));
  Index place = 0;
  for (const detail::LoggedSample& sample : people_.samples_of(revision.person)) {
    if (!held.insert(sample.fingerprint)) revision.erased.push_back(place);
    ++place;
  }
  return revision;
}

Enrolment GalleryBase::commit(const detail::EnrolmentPlan& plan, Index given,
                              const std::vector<detail::Decision>& decisions,
                              detail::FunctionRef<void()> add_templates) {
  Enrolment report;
  for (std::size_t sample = 0; sample < decisions.size(); ++sample) {
    const detail::Decision& decision = decisions[sample];
    report.new_person = report.new_person || plan.labels[sample] >= size();
    for (std::size_t i = 0; i < 2 && i < decision.candidates.size(); ++i) {
      const ScoredPerson other = decision.candidates[i];
      if (other.person != plan.labels[sample] && other.score > decision.thresholds[i])
        report.lookalikes.push_back({plan.fresh[sample], candidate(other)});
    }
  }
  std::vector<bool> fresh(detail::to_size(given));
  for (const Index i : plan.fresh) detail::at(fresh, i) = true;
  for (Index i = 0; i < given; ++i) {
    if (!detail::at(fresh, i)) report.duplicates.push_back(i);
  }
  if (!plan.fresh.empty())
    people_.enrol(plan.people, plan.log, [&](const TemplateCounts& after) { change(after, add_templates); });
  return report;
}

detail::Query GalleryBase::is_it(std::string_view name) const {
  const Index person = number_of(name);
  TemplateCounts own;
  own.add(people_[person].count(), 1);
  return {calibration_, people_, 1, person, 1, calibration_.thresholds(own)};
}

std::vector<std::string> GalleryBase::sources(std::string_view name) const {
  std::vector<std::string> all;
  for (const detail::LoggedSample& sample : people_.samples_of(number_of(name)))
    all.emplace_back(sample.source);
  return all;
}

void GalleryBase::rename(std::string_view name, std::string_view to) {
  const Index number = number_of(name);
  require_name(to);
  const Index like = people_.find_like(to);
  if (like != size() && like != number)
    detail::fail('"', people_.name(like),
                 "\" is already enrolled: if they are the same person, merge the two");
  people_.rename(number, to);
}

Revision GalleryBase::erasure_of(std::string_view name, std::vector<Index> places) const {
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return {number_of(name), std::move(places)};
}

std::optional<Index> GalleryBase::place_of(std::string_view name, std::uint64_t fingerprint) const {
  const std::vector<detail::LoggedSample> own = people_.samples_of(number_of(name));
  for (Index i = 0; i < std::ssize(own); ++i) {
    if (detail::at(own, i).fingerprint == fingerprint) return i;
  }
  return std::nullopt;
}

Erasure GalleryBase::apply(const Revision& revision, bool learns, std::optional<double> lone_floor,
                           detail::FunctionRef<void()> revise_templates) {
  const bool gone = revision.removes_person(people_[revision.person].templates());
  const Index untrained = people_.revise(
      revision, lone_floor, [&](const TemplateCounts& after) { change(after, revise_templates); });
  return {std::ssize(revision.erased), learns && untrained > 0, gone};
}

template <class Test>
std::vector<Index> GalleryBase::places_where(std::string_view name, const Test& test) const {
  const std::vector<detail::LoggedSample> own = people_.samples_of(number_of(name));
  std::vector<Index> places = detail::numbers_from(0, std::ssize(own));
  std::erase_if(places, [&](Index place) { return !test(detail::at(own, place)); });
  return places;
}

std::vector<Index> GalleryBase::added_places(std::string_view name) const {
  return places_where(name, [](const detail::LoggedSample& sample) { return !sample.trained; });
}

std::vector<Index> GalleryBase::unrecorded_places(std::string_view name) const {
  return places_where(name, [](const detail::LoggedSample& sample) { return sample.fingerprint == 0; });
}
#endif

}  // namespace lineament
