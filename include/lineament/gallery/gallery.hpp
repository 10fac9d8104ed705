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

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/face/floors.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/judge.hpp>
#include <lineament/gallery/results.hpp>
#include <lineament/gallery/roster.hpp>
#include <lineament/match/top_k.hpp>
#include <lineament/serial/model_file.hpp>

namespace lineament {

/// Made by `train`, `empty_gallery` or `load`. Const calls may run together; the others need exclusive
/// access, and change nothing if they throw.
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
  [[nodiscard]] const TemplateCounts& census() const { return people_.census(); }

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
  /// may need more. The default's move with the probe and the person, and these are the usual ones.
  [[nodiscard]] Thresholds thresholds() const { return detail::thresholds_of(model_, who_is_it(Top{})); }

  /// The scores that `verify` asks a probe to pass.
  [[nodiscard]] Thresholds thresholds(std::string_view name) const {
    return detail::thresholds_of(model_, is_it(name));
  }

  /// One probe gives an `Identification`; a range or matrix of them gives a vector of those.
  template <class Probes>
  [[nodiscard]] auto identify(const Probes& probes, Top top, const Execution& policy = {}) const {
    return one_or_all<Probes>(identify_batch(batch_of(probes, policy), top, who_is_it(top), policy));
  }

  /// For one shard of a larger gallery, with the thresholds that its `whole` census asks for.
  template <class Probes>
  [[nodiscard]] std::vector<Identification> identify_among(const TemplateCounts& whole, const Probes& probes,
                                                           Top top, const Execution& policy = {}) const {
    detail::Question question = who_is_it(top);
    question.rivals = whole.people();
    question.thresholds = calibration_.thresholds(whole);
    return identify_batch(batch_of(probes, policy), top, question, policy);
  }

  template <class Probes>
  [[nodiscard]] auto identify(const Probes& probes, const Execution& policy = {}) const {
    return identify(probes, Top{}, policy);
  }

  /// Whether the probe is this person. It gives a `Verification`, or a vector of them, as `identify` does.
  template <class Probes>
  [[nodiscard]] auto verify(std::string_view name, const Probes& probes, const Execution& policy = {}) const {
    const detail::Question question = is_it(name);
    std::vector<Verification> results;
    for (const detail::Answer& answer : ask(batch_of(probes, policy), question, policy))
      results.push_back({answer.verdict, answer.leaders.front().score});
    return one_or_all<Probes>(std::move(results));
  }

  /// A row for each person and a column for each probe, with no verdict.
  template <class Probes>
  [[nodiscard]] Matrix<Scalar> score(const Probes& probes, const Execution& policy = {}) const {
    return detail::score_in_blocks(model_, batch_of(probes, policy), policy);
  }

  /// Adds one sample or several, to a new person or a known one. Nothing is fitted again.
  template <class Samples>
  Enrolment enrol(std::string_view name, const Samples& samples, const Execution& policy = {}) {
    const Batch batch = batch_of(samples, policy);
    detail::require(batch.count() > 0, "expected a sample of \"", detail::printable(name),
                    "\" to enrol, got none");
    return enrol_batch(batch, std::vector(detail::to_size(batch.count()), std::string(name)), policy);
  }

  /// Many people at once, which is quicker. They are checked against those enrolled before, not each other.
  template <class Samples>
  Enrolment enrol(const Labelled<Samples>& people, const Execution& policy = {}) {
    const Batch batch = batch_of(people.samples, policy);
    detail::require(batch.count() > 0 && batch.count() == std::ssize(people.people),
                    "expected samples to enrol, and a name for each, got ", batch.count(), " and ",
                    people.people.size());
    detail::require(
        people.framing == framing_ ||
            (framing_ && (people.framing == Framing::loose() || people.framing == Framing{})),
        "expected the newcomers to be framed as in training: both as crops, or both as portraits");
    return enrol_batch(batch, people.people, policy);
  }

  /// Erases the person's name and templates.
  Erasure forget(std::string_view name) {
    const Index person = number_of(name);
    const Person leaving = people_[person];
    const Erasure report{leaving.templates(), leaving.trained > 0 && model_.learns()};
    people_.forget(person,
                   [&](const TemplateCounts& after) { change(after, [&] { model_.forget(person); }); });
    return report;
  }

  /// Moves the thresholds to another rate, if the calibration had the evidence for it.
  void set_false_accept(double rate) {
    Calibration changed = calibration_;
    changed.set_false_accept(rate);
    thresholds_ = changed.thresholds(census());
    calibration_ = std::move(changed);
  }

  /// See <lineament/serial/model_file.hpp>, which also has these for streams and memory.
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
  [[nodiscard]] Batch batch_of(const Samples& samples, const Execution& policy) const {
    return detail::framed_batch_of<Batch>(samples, framing_, policy);
  }

  /// The second candidate shows a tie.
  [[nodiscard]] detail::Question who_is_it(Top top) const {
    return {calibration_, people_, std::max<Index>(top.count, 2), std::nullopt, size(), thresholds_};
  }

  [[nodiscard]] detail::Question is_it(std::string_view name) const {
    const Index person = number_of(name);
    return {calibration_, people_, 1, person, 1, calibration_.thresholds(TemplateCounts(people_[person]))};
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
    if constexpr (std::same_as<Batch, detail::ImageBatch>) {
      detail::Newcomers newcomers{changes, calibration_, batch, albums};
      detail::set_floors(model_, newcomers, policy);
    }

    Enrolment report{.new_person = next > size(), .lookalikes = lookalikes(batch, labels, policy)};
    people_.enrol(changes, [&](const TemplateCounts& after) {
      change(after, [&] { model_.enrol(batch, labels, policy); });
    });
    return report;
  }

  [[nodiscard]] std::vector<Lookalike> lookalikes(const Batch& samples, Labels labels,
                                                  const Execution& policy) const {
    std::vector<Lookalike> found;
    if (size() == 0) return found;
    Index sample = 0;
    for (const detail::Answer& answer : ask(samples, who_is_it(Top{2}), policy)) {
      for (std::size_t i = 0; i < answer.thresholds.size(); ++i) {
        const auto [person, score] = answer.leaders[i];
        if (person != detail::at(labels, sample) && score > answer.thresholds[i])
          found.push_back({sample, {std::string(people_.name(person)), score}});
      }
      ++sample;
    }
    return found;
  }

  /// Everything that can throw comes before the first assignment.
  template <class ChangeModel>
  void change(const TemplateCounts& after, const ChangeModel& change_model) {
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

  [[nodiscard]] std::vector<detail::Answer> ask(const Batch& probes, const detail::Question& question,
                                                const Execution& policy) const {
    std::vector<detail::Answer> answers(detail::to_size(probes.count()));
    detail::in_blocks(probes, policy, [&](Index first, const Batch& block) {
      std::ranges::move(detail::answers_of(model_, block, question, policy), answers.begin() + first);
    });
    return answers;
  }

  [[nodiscard]] std::vector<Identification> identify_batch(const Batch& probes, Top top,
                                                           const detail::Question& question,
                                                           const Execution& policy) const {
    detail::require(top.count >= 1, "expected at least 1 candidate to list, got ", top.count);
    if (size() == 0)
      return std::vector(detail::to_size(probes.count()),
                         Identification{std::nullopt, Verdict::empty_gallery, {}});
    std::vector<Identification> results;
    for (const detail::Answer& answer : ask(probes, question, policy))
      results.push_back(identification(answer.leaders, answer.verdict, top));
    return results;
  }

  [[nodiscard]] Identification identification(const TopK& list, Verdict verdict, Top top) const {
    const bool tied = list.size() > 1 && list[0].score == list[1].score;
    Identification result{std::nullopt, verdict == Verdict::match && tied ? Verdict::ambiguous : verdict, {}};
    for (const ScoredPerson leader : std::span(list).first(std::min(detail::to_size(top.count), list.size())))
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
