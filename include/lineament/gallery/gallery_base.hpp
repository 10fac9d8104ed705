// The part of a gallery that depends on no method: its people, its calibration, and their names and verdicts.
#pragma once

#include <algorithm>
#include <cstddef>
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

  /// Moves the thresholds to another rate. Throws `InputError` if the calibration lacks the evidence for it.
  void set_false_accept(double rate) {
    Calibration changed = calibration_;
    changed.set_false_accept(rate);
    thresholds_ = changed.thresholds(template_counts());
    calibration_ = std::move(changed);
  }

 protected:
  /// Works out the thresholds for these people.
  GalleryBase(detail::Roster people, Calibration calibration)
      : people_(std::move(people)),
        calibration_(std::move(calibration)),
        thresholds_(calibration_.thresholds(template_counts())) {}

  /// The people, in their compact form.
  [[nodiscard]] const detail::Roster& roster() const { return people_; }

  /// The second candidate shows a tie.
  [[nodiscard]] detail::Query who_is_it(Top top) const {
    detail::require(top.count >= 1, "expected at least 1 candidate to list, got ", top.count);
    return {calibration_, people_, std::max<Index>(top.count, 2), std::nullopt, size(), thresholds_};
  }

  /// The query of `verify`.
  [[nodiscard]] LINEAMENT_FUNCTION detail::Query is_it(std::string_view name) const;

  /// Puts names to the decisions, and finds ties.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Identification> identifications(
      const std::vector<detail::Decision>& decisions, Top top) const;

  /// Checks a name for each sample, and works out whose each will be. admit(sample) throws if it cannot be
  /// enrolled, and otherwise says whether it counts as degraded.
  [[nodiscard]] LINEAMENT_FUNCTION detail::Admission plan_enrolment(
      const std::vector<std::string>& names, detail::FunctionRef<bool(Index)> admit) const;

  /// Makes the enrolment, unless `add_templates` throws. The decisions are for its samples, as things stand.
  LINEAMENT_FUNCTION Enrolment commit(const detail::Admission& plan,
                                      const std::vector<detail::Decision>& decisions,
                                      detail::FunctionRef<void()> add_templates);

  /// Takes the person off the roster, unless erase_templates(their number) throws.
  Person erase(std::string_view name, detail::FunctionRef<void(Index)> erase_templates) {
    const Index number = number_of(name);
    Person leaving = people_[number];
    people_.forget(number,
                   [&](const TemplateCounts& after) { change(after, [&] { erase_templates(number); }); });
    return leaving;
  }

 private:
  [[nodiscard]] Index number_of(std::string_view name) const {
    const Index number = people_.find(name);
    if (number == size()) detail::fail("nobody called \"", printable(name), "\" is enrolled");
    return number;
  }

  [[nodiscard]] Candidate candidate(ScoredPerson scored) const {
    return {std::string(people_.name(scored.person)), scored.score};
  }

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

detail::Admission GalleryBase::plan_enrolment(const std::vector<std::string>& names,
                                              detail::FunctionRef<bool(Index)> admit) const {
  detail::Admission plan{{}, members_of(number_people(names)), std::vector<Index>(names.size())};
  std::vector<std::string> spellings;
  Index next = size();
  for (const std::vector<Index>& own : plan.samples) {
    const std::string& name = detail::at(names, own.front());
    require_name(name);
    const Index like = people_.find_like(name);
    const Index number = like < size() ? like : next++;
    Person person = like < size() ? people_[like] : Person{name};
    spellings.push_back(person.name);
    if (canonical_name(person.name) != canonical_name(name)) spellings.push_back(name);
    for (const Index i : own) {
      person.degraded += Index{admit(i)};
      ++person.added;
      detail::at(plan.labels, i) = number;
    }
    plan.people.emplace_back(number, std::move(person));
  }
  detail::require_distinct_names(spellings);
  return plan;
}

Enrolment GalleryBase::commit(const detail::Admission& plan, const std::vector<detail::Decision>& decisions,
                              detail::FunctionRef<void()> add_templates) {
  Enrolment report;
  for (std::size_t sample = 0; sample < decisions.size(); ++sample) {
    const detail::Decision& decision = decisions[sample];
    report.new_person = report.new_person || plan.labels[sample] >= size();
    for (std::size_t i = 0; i < 2 && i < decision.candidates.size(); ++i) {
      const ScoredPerson other = decision.candidates[i];
      if (other.person != plan.labels[sample] && other.score > decision.thresholds[i])
        report.lookalikes.push_back({static_cast<Index>(sample), candidate(other)});
    }
  }
  people_.enrol(plan.people, [&](const TemplateCounts& after) { change(after, add_templates); });
  return report;
}

detail::Query GalleryBase::is_it(std::string_view name) const {
  const Index person = number_of(name);
  TemplateCounts own;
  own.add(people_[person].count(), 1);
  return {calibration_, people_, 1, person, 1, calibration_.thresholds(own)};
}
#endif

}  // namespace lineament
