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

#include <lineament/core/leaders.hpp>
#include <lineament/core/model_file.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/calibration.hpp>
#include <lineament/gallery/judge.hpp>
#include <lineament/gallery/newcomers.hpp>
#include <lineament/gallery/results.hpp>

namespace lineament {

/// Made by `train` or `load`. Const calls may run together; the others need exclusive access, and change
/// nothing if they throw.
template <class Model>
class Gallery {
  using Batch = typename Model::Batch;
  using Scalar = typename Model::Score;

 public:
  Gallery(Model model, std::vector<Person> people, Calibration calibration, std::optional<Framing> framing)
      : model_(std::move(model)),
        people_(std::move(people)),
        calibration_(std::move(calibration)),
        thresholds_(calibration_.thresholds(people_)),
        framing_(framing) {
    detail::require(model_.people() == std::ssize(people_), "expected a name for each of ", model_.people(),
                    " people, got ", people_.size());
  }

  /// Hides the type of the pipeline, as `AnyRecogniser` does.
  template <class Other>
  requires std::constructible_from<Model, Other>
  explicit Gallery(Gallery<Other> other)
      : Gallery(Model(std::move(other.model_)), std::move(other.people_), std::move(other.calibration_),
                other.framing_) {}

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::vector<Person>& people() const { return people_; }
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }
  [[nodiscard]] bool knows(std::string_view name) const { return find(name) < std::ssize(people_); }

  /// How the training faces were aligned. Empty if they came as crops.
  [[nodiscard]] const std::optional<Framing>& framing() const { return framing_; }

  /// The scores that `identify` asks a probe to pass, with the people enrolled now. Somebody with a `floor`
  /// may need more.
  [[nodiscard]] Thresholds thresholds() const { return thresholds_; }

  /// The scores that `verify` asks a probe to pass.
  [[nodiscard]] Thresholds thresholds(std::string_view name) const {
    const Person& person = detail::at(people_, number_of(name));
    return calibration_.for_person(calibration_.thresholds({&person, 1}), person);
  }

  /// One probe gives an `Identification`; a range or matrix of them gives a vector of those.
  template <class Probes>
  [[nodiscard]] auto identify(const Probes& probes, Top top, const Execution& policy = {}) const {
    detail::require(top.count >= 1, "expected at least 1 candidate to list, got ", top.count);
    return one_or_all<Probes>(identify_batch(batch_of(probes), top, policy));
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
      const Matrix<Scalar> scores = model_.score(block, policy);
      std::vector<Leaders> claims;
      for (Index j = 0; j < scores.cols(); ++j)
        claims.push_back({{person, static_cast<double>(scores(person, j))}});
      return claims;
    };
    const auto report = [](const Leaders& claim, Verdict verdict) {
      return Verification{verdict, claim.front().score};
    };
    return one_or_all<Probes>(answer<Verification>(batch_of(probes),
                                                   calibration_.thresholds({&detail::at(people_, person), 1}),
                                                   claimed, report, policy));
  }

  /// A row for each person and a column for each probe, with no verdict.
  template <class Probes>
  [[nodiscard]] Matrix<Scalar> score(const Probes& probes, const Execution& policy = {}) const {
    const Batch batch = batch_of(probes);
    Matrix<Scalar> scores(std::ssize(people_), batch.count());
    if (people_.empty()) return scores;
    in_blocks(batch, policy, [&](Index first, const Batch& block) {
      scores.middleCols(first, block.count()) = model_.score(block, policy);
    });
    return scores;
  }

  /// Adds one sample or several, to a new person or a known one. Nothing is fitted again.
  template <class Samples>
  Enrolment enrol(std::string_view name, const Samples& samples, const Execution& policy = {}) {
    require_name(name);
    const Batch batch = batch_of(samples);
    detail::require(batch.count() > 0, "expected a sample of \"", name, "\" to enrol, got none");
    const Index person = find(name);
    Enrolment report{.new_person = !knows(name), .lookalikes = {}};
    const auto results = identify_batch(batch, Top{2}, policy);
    for (Index i = 0; i < batch.count(); ++i) {
      detail::require(!batch.blank(i) && !batch.noise(i), "cannot enrol sample ", i + 1, " of \"", name,
                      "\": it is one flat tone, or noise");
      detail::require(batch.side(i) >= calibration_.least_side(), "cannot enrol sample ", i + 1, " of \"",
                      name, "\": small strangers would match a photo of ", batch.side(i),
                      " pixels a side; use one of at least ", calibration_.least_side(), " pixels");
      for (const Candidate& other : detail::at(results, i).candidates) {
        if (other.person != name && other.score > thresholds_.for_side(batch.side(i)))
          report.lookalikes.push_back({i, other});
      }
    }

    std::vector<Person> people = people_;
    if (report.new_person) people.push_back({std::string(name)});
    require_distinct_names(people);
    detail::at(people, person).added += batch.count();
    for (Index i = 0; i < batch.count(); ++i) detail::at(people, person).shadowed += Index{batch.shadowed(i)};
    if constexpr (std::same_as<Batch, detail::ImageBatch>) {
      std::optional<double>& floor = detail::at(people, person).floor;
      floor = std::max(floor, detail::floor_for(model_, calibration_, person, batch, policy));
    }
    change(std::move(people),
           [&] { model_.enrol(batch, std::vector(detail::to_size(batch.count()), person), policy); });
    return report;
  }

  /// Erases the person's name and templates.
  Erasure forget(std::string_view name) {
    const Index person = number_of(name);
    const Person& leaving = detail::at(people_, person);
    const Erasure report{leaving.templates(), leaving.trained > 0 && model_.learns()};
    std::vector<Person> people = people_;
    people.erase(people.begin() + person);
    change(std::move(people), [&] { model_.forget(person); });
    return report;
  }

  /// Moves the thresholds to another rate, if the calibration had the evidence for it.
  void set_false_accept(double rate) {
    Calibration changed = calibration_;
    changed.set_false_accept(rate);
    thresholds_ = changed.thresholds(people_);
    calibration_ = std::move(changed);
  }

  /// See <lineament/core/model_file.hpp>, which also has these for streams and memory.
  void save(const std::filesystem::path& path) const { lineament::save(*this, path); }
  static Gallery load(const std::filesystem::path& path) { return lineament::load<Gallery>(path); }

  void save(Writer& out) const { out.write(model_, people_, calibration_, framing_); }

  static Gallery load(Reader& in) {
    return {in.read<Model>(), in.read<std::vector<Person>>(), in.read<Calibration>(),
            in.read<std::optional<Framing>>()};
  }

 private:
  template <class Other>
  friend class Gallery;

  /// Enough to reuse the weights, and few enough to stay in cache.
  static constexpr Index probes_together = std::same_as<Batch, detail::ImageBatch> ? 16 : 64;

  template <class Samples>
  [[nodiscard]] Batch batch_of(const Samples& samples) const {
    Batch batch = detail::batch_of<Batch>(samples);
    detail::require_framed(batch, framing_);
    return batch;
  }

  /// The person's number, or the next free one.
  [[nodiscard]] Index find(std::string_view name) const {
    return std::ranges::find(people_, name, &Person::name) - people_.begin();
  }

  [[nodiscard]] Index number_of(std::string_view name) const {
    if (!knows(name)) detail::fail("nobody called \"", detail::printable(name), "\" is enrolled");
    return find(name);
  }

  /// Everything that can throw comes before the first assignment.
  template <class ChangeModel>
  void change(std::vector<Person> people, const ChangeModel& change_model) {
    const Thresholds thresholds = calibration_.thresholds(people);
    change_model();
    people_ = std::move(people);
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

  template <class Visit>
  static void in_blocks(const Batch& probes, const Execution& policy, const Visit& visit) {
    policy.run_blocks(probes.count(), probes_together, [&](Index first, Index count) {
      visit(first, probes.select(detail::numbers_from(first, count)));
    });
  }

  /// shortlist(block) gives some people for each probe. The first is judged, and `report` makes the result.
  template <class Result, class Shortlist, class Report>
  [[nodiscard]] std::vector<Result> answer(const Batch& probes, const Thresholds& bars,
                                           const Shortlist& shortlist, const Report& report,
                                           const Execution& policy) const {
    std::vector<Result> results(detail::to_size(probes.count()));
    in_blocks(probes, policy, [&](Index first, const Batch& block) {
      const std::vector<Leaders> lists = shortlist(block);
      std::vector<detail::Claim> claims;
      for (const Leaders& list : lists)
        claims.push_back({list.front().person, list.front().score,
                          calibration_.for_person(bars, detail::at(people_, list.front().person))});
      detail::judge(model_, calibration_, block, claims, policy);
      for (Index j = 0; j < block.count(); ++j)
        detail::at(results, first + j) = report(detail::at(lists, j), detail::at(claims, j).verdict);
    });
    return results;
  }

  [[nodiscard]] std::vector<Identification> identify_batch(const Batch& probes, Top top,
                                                           const Execution& policy) const {
    if (people_.empty())
      return std::vector(detail::to_size(probes.count()),
                         Identification{std::nullopt, Verdict::empty_gallery, {}});
    // The second shows a tie.
    const auto best = [&](const Batch& block) {
      return lineament::leaders(model_, block, std::max<Index>(top.count, 2), policy);
    };
    const auto report = [&](const Leaders& list, Verdict verdict) {
      return identification(list, verdict, top);
    };
    return answer<Identification>(probes, thresholds_, best, report, policy);
  }

  [[nodiscard]] Identification identification(const Leaders& list, Verdict verdict, Top top) const {
    const bool tied = list.size() > 1 && list[0].score == list[1].score;
    Identification result{std::nullopt, verdict == Verdict::match && tied ? Verdict::ambiguous : verdict, {}};
    for (const Leader leader : std::span(list).first(std::min(detail::to_size(top.count), list.size())))
      result.candidates.push_back({detail::at(people_, leader.person).name, leader.score});
    if (result.verdict == Verdict::match) result.person = result.candidates.front().person;
    return result;
  }

  Model model_;
  std::vector<Person> people_;
  Calibration calibration_;
  Thresholds thresholds_;
  std::optional<Framing> framing_;
};

}  // namespace lineament
