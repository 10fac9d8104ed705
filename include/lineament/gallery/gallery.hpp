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

#include <lineament/core/model_file.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/calibration.hpp>
#include <lineament/gallery/judge.hpp>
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

  /// The scores that `identify` asks a probe to pass, with the people enrolled now.
  [[nodiscard]] Thresholds thresholds() const { return thresholds_; }

  /// The scores that `verify` asks a probe to pass.
  [[nodiscard]] Thresholds thresholds(std::string_view name) const {
    return calibration_.thresholds(std::span(&detail::at(people_, number_of(name)), 1));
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
    const auto claimed = [person](const Scalar* /*scores*/) { return person; };
    const auto report = [](const Scalar* /*scores*/, const detail::Claim& claim) {
      return Verification{claim.verdict, claim.score};
    };
    return one_or_all<Probes>(
        answer<Verification>(batch_of(probes), thresholds(name), claimed, report, policy));
  }

  /// A row for each person and a column for each probe, with no verdict.
  template <class Probes>
  [[nodiscard]] Matrix<Scalar> score(const Probes& probes, const Execution& policy = {}) const {
    const Batch batch = batch_of(probes);
    Matrix<Scalar> scores(std::ssize(people_), batch.count());
    policy.run_blocks(people_.empty() ? 0 : batch.count(), probes_together, [&](Index first, Index count) {
      scores.middleCols(first, count) =
          model_.score(batch.select(detail::numbers_from(first, count)), policy);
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
  static constexpr Index probes_together = 16;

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

  /// From a probe's score for each person, `claimed` picks one, and `report` makes the result once the claim
  /// is judged.
  template <class Result, class Claimed, class Report>
  [[nodiscard]] std::vector<Result> answer(const Batch& probes, const Thresholds& bars,
                                           const Claimed& claimed, const Report& report,
                                           const Execution& policy) const {
    std::vector<Result> results(detail::to_size(probes.count()));
    policy.run_blocks(probes.count(), probes_together, [&](Index first, Index count) {
      const Batch block = probes.select(detail::numbers_from(first, count));
      const Matrix<Scalar> scores = model_.score(block, policy);
      std::vector<detail::Claim> claims;
      for (Index j = 0; j < count; ++j) {
        const Index person = claimed(&scores(0, j));
        claims.push_back({person, static_cast<double>(scores(person, j))});
      }
      detail::judge(model_, calibration_, bars, block, claims, policy);
      for (Index j = 0; j < count; ++j)
        detail::at(results, first + j) = report(&scores(0, j), detail::at(claims, j));
    });
    return results;
  }

  [[nodiscard]] std::vector<Identification> identify_batch(const Batch& probes, Top top,
                                                           const Execution& policy) const {
    if (people_.empty())
      return std::vector(detail::to_size(probes.count()),
                         Identification{std::nullopt, Verdict::empty_gallery, {}});
    const auto best = [&](const Scalar* scores) {
      return std::max_element(scores, scores + people_.size()) - scores;
    };
    const auto report = [&](const Scalar* scores, const detail::Claim& claim) {
      return rank(scores, claim.verdict, top);
    };
    return answer<Identification>(probes, thresholds_, best, report, policy);
  }

  /// Among equal scores, the person enrolled first comes first.
  [[nodiscard]] Identification rank(const Scalar* scores, Verdict verdict, Top top) const {
    std::vector<Index> order = detail::numbers_from(0, std::ssize(people_));
    const Index sorted = std::min(std::max<Index>(top.count, 2), std::ssize(order));
    std::partial_sort(order.begin(), order.begin() + sorted, order.end(),
                      [&](Index a, Index b) { return std::pair(scores[b], a) < std::pair(scores[a], b); });

    const bool tied = sorted > 1 && scores[order[0]] == scores[order[1]];
    Identification result{std::nullopt, verdict == Verdict::match && tied ? Verdict::ambiguous : verdict, {}};
    for (const Index person : std::span(order).first(detail::to_size(std::min(top.count, sorted)))) {
      result.candidates.push_back({detail::at(people_, person).name, static_cast<double>(scores[person])});
    }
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
