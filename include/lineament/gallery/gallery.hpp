// The people that a trained pipeline knows, and the decision of who a probe is.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/labels.hpp>
#include <lineament/core/leaders.hpp>
#include <lineament/core/model_file.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/calibration.hpp>
#include <lineament/gallery/judge.hpp>
#include <lineament/gallery/newcomers.hpp>
#include <lineament/gallery/results.hpp>
#include <lineament/gallery/roster.hpp>

namespace lineament {

/// Made by `train` or `load`. Const calls may run together; the others need exclusive access, and change
/// nothing if they throw.
template <class Model>
class Gallery {
  using Batch = typename Model::Batch;
  using Scalar = typename Model::Score;

 public:
  Gallery(Model model, detail::Roster people, Calibration calibration, std::optional<Framing> framing)
      : model_(std::move(model)),
        people_(std::move(people)),
        calibration_(std::move(calibration)),
        thresholds_(calibration_.thresholds(census())),
        framing_(framing) {
    detail::require(model_.people() == size(), "expected a name for each of ", model_.people(),
                    " people, got ", size());
  }

  /// Hides the type of the pipeline, as `AnyRecogniser` does.
  template <class Other>
  requires std::constructible_from<Model, Other>
  explicit Gallery(Gallery<Other> other)
      : Gallery(Model(std::move(other.model_)), std::move(other.people_), std::move(other.calibration_),
                other.framing_) {}

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }
  [[nodiscard]] const Census& census() const { return people_.census(); }

  /// How many people are enrolled.
  [[nodiscard]] Index size() const { return people_.size(); }
  [[nodiscard]] bool knows(std::string_view name) const { return people_.find(name) < size(); }

  /// A copy, in the order of the rows of `score`.
  [[nodiscard]] std::vector<Person> people() const {
    std::vector<Person> all;
    for (Index i = 0; i < size(); ++i) all.push_back(people_[i]);
    return all;
  }

  /// How the training faces were aligned. Empty if they came as crops.
  [[nodiscard]] const std::optional<Framing>& framing() const { return framing_; }

  /// The scores that `identify` asks a probe to pass, with the people enrolled now. Somebody with a `floor`
  /// may need more.
  [[nodiscard]] Thresholds thresholds() const { return thresholds_; }

  /// The scores that `verify` asks a probe to pass.
  [[nodiscard]] Thresholds thresholds(std::string_view name) const {
    const Person person = people_[number_of(name)];
    return calibration_.for_person(calibration_.thresholds(Census(person)), person);
  }

  /// One probe gives an `Identification`; a range or matrix of them gives a vector of those.
  template <class Probes>
  [[nodiscard]] auto identify(const Probes& probes, Top top, const Execution& policy = {}) const {
    return one_or_all<Probes>(identify_batch(batch_of(probes), top, thresholds_, policy));
  }

  /// For one shard of a larger gallery, with the thresholds that its `whole` census asks for.
  template <class Probes>
  [[nodiscard]] std::vector<Identification> identify_among(const Census& whole, const Probes& probes, Top top,
                                                           const Execution& policy = {}) const {
    return identify_batch(batch_of(probes), top, calibration_.thresholds(whole), policy);
  }

  template <class Probes>
  [[nodiscard]] auto identify(const Probes& probes, const Execution& policy = {}) const {
    return identify(probes, Top{}, policy);
  }

  /// Whether the probe is this person. It gives a `Verification`, or a vector of them, as `identify` does.
  template <class Probes>
  [[nodiscard]] auto verify(std::string_view name, const Probes& probes, const Execution& policy = {}) const {
    const Index person = number_of(name);
    const auto claimed = [&](const Batch& block) {
      const Matrix<Scalar> scores = lineament::score_of(model_, person, block, policy);
      std::vector<Leaders> claims;
      for (Index j = 0; j < scores.cols(); ++j)
        claims.push_back({{person, static_cast<double>(scores(0, j))}});
      return claims;
    };
    const auto report = [](const Leaders& claim, Verdict verdict) {
      return Verification{verdict, claim.front().score};
    };
    return one_or_all<Probes>(answer<Verification>(
        batch_of(probes), calibration_.thresholds(Census(people_[person])), claimed, report, policy));
  }

  /// A row for each person and a column for each probe, with no verdict.
  template <class Probes>
  [[nodiscard]] Matrix<Scalar> score(const Probes& probes, const Execution& policy = {}) const {
    return detail::score_in_blocks(model_, batch_of(probes), policy);
  }

  /// Adds one sample or several, to a new person or a known one. Nothing is fitted again.
  template <class Samples>
  Enrolment enrol(std::string_view name, const Samples& samples, const Execution& policy = {}) {
    const Batch batch = batch_of(samples);
    detail::require(batch.count() > 0, "expected a sample of \"", detail::printable(name),
                    "\" to enrol, got none");
    return enrol_batch(batch, std::vector(detail::to_size(batch.count()), std::string(name)), policy);
  }

  /// Many people at once, which is quicker. They are checked against those enrolled before, not each other.
  template <class Samples>
  Enrolment enrol(const Labelled<Samples>& people, const Execution& policy = {}) {
    const Batch batch = batch_of(people.samples);
    detail::require(batch.count() > 0 && batch.count() == std::ssize(people.people),
                    "expected samples to enrol, and a name for each, got ", batch.count(), " and ",
                    people.people.size());
    detail::require(
        people.framing == framing_,
        "expected the newcomers to be framed as in training: both as crops, or both as portraits");
    return enrol_batch(batch, people.people, policy);
  }

  /// Erases the person's name and templates.
  Erasure forget(std::string_view name) {
    const Index person = number_of(name);
    const Person leaving = people_[person];
    const Erasure report{leaving.templates(), leaving.trained > 0 && model_.learns()};
    people_.forget(person, [&](const Census& after) { change(after, [&] { model_.forget(person); }); });
    return report;
  }

  /// Moves the thresholds to another rate, if the calibration had the evidence for it.
  void set_false_accept(double rate) {
    Calibration changed = calibration_;
    changed.set_false_accept(rate);
    thresholds_ = changed.thresholds(census());
    calibration_ = std::move(changed);
  }

  /// See <lineament/core/model_file.hpp>, which also has these for streams and memory.
  void save(const std::filesystem::path& path) const { lineament::save(*this, path); }
  static Gallery load(const std::filesystem::path& path) { return lineament::load<Gallery>(path); }

  void save(Writer& out) const { out.write(model_, people_, calibration_, framing_); }

  static Gallery load(Reader& in) {
    return {in.read<Model>(), in.read<detail::Roster>(), in.read<Calibration>(),
            in.read<std::optional<Framing>>()};
  }

 private:
  template <class Other>
  friend class Gallery;

  template <class Samples>
  [[nodiscard]] Batch batch_of(const Samples& samples) const {
    Batch batch = detail::batch_of<Batch>(samples);
    detail::require_framed(batch, framing_);
    return batch;
  }

  [[nodiscard]] Index number_of(std::string_view name) const {
    const Index number = people_.find(name);
    if (number == size()) detail::fail("nobody called \"", detail::printable(name), "\" is enrolled");
    return number;
  }

  Enrolment enrol_batch(const Batch& batch, const std::vector<std::string>& names, const Execution& policy) {
    detail::Roster::Changes changes;
    std::vector<Person> spellings;
    std::vector<Index> labels(names.size());
    Index next = size();
    const Groups albums = members_of(number_people(names));
    for (const std::vector<Index>& own : albums) {
      const std::string& name = detail::at(names, own.front());
      require_name(name);
      const Index like = people_.find_like(name);
      const Index number = like < size() ? like : next++;
      Person person = like < size() ? people_[like] : Person{name};
      spellings.push_back(person);
      if (detail::canonical(person.name) != detail::canonical(name)) spellings.push_back({name});
      for (const Index i : own) {
        detail::require_enrollable(batch, i, name, calibration_);
        detail::at(labels, i) = number;
        ++person.added;
        person.shadowed += Index{batch.shadowed(i)};
      }
      changes.emplace_back(number, std::move(person));
    }
    require_distinct_names(spellings);
    if constexpr (std::same_as<Batch, detail::ImageBatch>)
      detail::set_floors(changes, model_, calibration_, batch, albums, policy);

    Enrolment report{.new_person = next > size(), .lookalikes = {}};
    const auto results = identify_batch(batch, Top{2}, thresholds_, policy);
    for (Index i = 0; i < batch.count(); ++i) {
      for (const Candidate& other : detail::at(results, i).candidates) {
        if (detail::canonical(other.person) != detail::canonical(detail::at(names, i)) &&
            other.score > thresholds_.for_side(batch.side(i)))
          report.lookalikes.push_back({i, other});
      }
    }
    people_.enrol(changes,
                  [&](const Census& after) { change(after, [&] { model_.enrol(batch, labels, policy); }); });
    return report;
  }

  /// Everything that can throw comes before the first assignment.
  template <class ChangeModel>
  void change(const Census& after, const ChangeModel& change_model) {
    const Thresholds thresholds = calibration_.thresholds(after);
    change_model();
    thresholds_ = thresholds;
  }

  template <class Probes, class Result>
  static auto one_or_all(std::vector<Result> results) {
    if constexpr (OneSample<Probes>) {
      return Result(std::move(results.front()));
    } else {
      return results;
    }
  }

  /// shortlist(block) gives some people for each probe. The first is judged, and `report` makes the result.
  template <class Result, class Shortlist, class Report>
  [[nodiscard]] std::vector<Result> answer(const Batch& probes, const Thresholds& bars,
                                           const Shortlist& shortlist, const Report& report,
                                           const Execution& policy) const {
    std::vector<Result> results(detail::to_size(probes.count()));
    detail::in_blocks(probes, policy, [&](Index first, const Batch& block) {
      const std::vector<Leaders> lists = shortlist(block);
      std::vector<detail::Claim> claims;
      for (const Leaders& list : lists)
        claims.push_back({list.front().person, list.front().score,
                          calibration_.for_person(bars, people_[list.front().person])});
      detail::judge(model_, calibration_, block, claims, policy);
      for (Index j = 0; j < block.count(); ++j)
        detail::at(results, first + j) = report(detail::at(lists, j), detail::at(claims, j).verdict);
    });
    return results;
  }

  [[nodiscard]] std::vector<Identification> identify_batch(const Batch& probes, Top top,
                                                           const Thresholds& bars,
                                                           const Execution& policy) const {
    detail::require(top.count >= 1, "expected at least 1 candidate to list, got ", top.count);
    if (size() == 0)
      return std::vector(detail::to_size(probes.count()),
                         Identification{std::nullopt, Verdict::empty_gallery, {}});
    // The second shows a tie.
    const auto best = [&](const Batch& block) {
      return lineament::leaders(model_, block, std::max<Index>(top.count, 2), policy);
    };
    const auto report = [&](const Leaders& list, Verdict verdict) {
      return identification(list, verdict, top);
    };
    return answer<Identification>(probes, bars, best, report, policy);
  }

  [[nodiscard]] Identification identification(const Leaders& list, Verdict verdict, Top top) const {
    const bool tied = list.size() > 1 && list[0].score == list[1].score;
    Identification result{std::nullopt, verdict == Verdict::match && tied ? Verdict::ambiguous : verdict, {}};
    for (const Leader leader : std::span(list).first(std::min(detail::to_size(top.count), list.size())))
      result.candidates.push_back({std::string(people_.name(leader.person)), leader.score});
    if (result.verdict == Verdict::match) result.person = result.candidates.front().person;
    return result;
  }

  Model model_;
  detail::Roster people_;
  Calibration calibration_;
  Thresholds thresholds_;
  std::optional<Framing> framing_;
};

}  // namespace lineament
