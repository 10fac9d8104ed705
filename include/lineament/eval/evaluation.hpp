// How a method does on faces that it was not trained on.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/eval/naming.hpp>
#include <lineament/eval/rates.hpp>
#include <lineament/eval/splits.hpp>
#include <lineament/eval/trials.hpp>
#include <lineament/gallery/results.hpp>

namespace lineament {

/// A probe whose first candidate is somebody else. Both are numbers of samples.
struct Confusion {
  Index probe;         ///< The probe.
  Index mistaken_for;  // a training photo of that candidate
  double score;
  bool named;  ///< Whether the probe was given that name.
};

/// What `evaluate` finds for one method.
struct Evaluation {
  std::string method;  ///< The name that it was given.
  Trials trials{};     ///< Every score, for measures at any threshold.

  /// At the gallery's own thresholds: known probes that got their name or another, and strangers that got
  /// one.
  Estimate named{};
  Estimate misnamed{};         ///< Known probes that got another's name.
  Estimate strangers_named{};  ///< Strangers' probes that got a name.

  /// Means, under the policy given. Probes are identified as one batch.
  double training_seconds = 0;
  double probe_seconds = 0;  ///< The mean time for one probe.

  /// Those that were named come first, and then by score.
  std::vector<Confusion> confusions{};

  /// As `named`, but each of the `faceless` photos counts as a probe that got no name.
  Estimate named_of_all_photos{};
  /// Everybody who was enrolled, by falling `mistake_share`.
  std::vector<PersonResult> people{};
  /// Those that got another's name come first, by falling score. The rest follow by rising score.
  std::vector<Miss> misses{};
  /// Those of the options' photos that are of somebody enrolled.
  std::vector<FacelessPhoto> faceless{};
  /// By rising rate, for those of the options' rates at which every split's gallery can name people.
  std::vector<NamingAtRate> naming_by_rate{};

  /// The rate that the galleries were trained for.
  std::optional<double> false_accept{};
  /// The method's stages. For a fitted pipeline, only a gallery such as `AnyRecogniser` fills this in.
  std::string stages{};
};

/// The options of `evaluate`.
struct EvaluationOptions {
  /// The false-accept rates to try each trained gallery at. None saves that time.
  std::vector<double> rates{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1};
  /// The photos that would have been probes if a face had been found in them.
  std::vector<FacelessPhoto> faceless{};
};

/// Folds by image. Where enough people are left to calibrate, each fold also keeps some out of training
/// altogether, and tests all their photos as strangers'.
inline std::vector<Split> open_set_folds(Labels labels, Index folds, std::uint64_t seed = 0) {
  std::vector<Split> splits = k_fold(labels, folds, SplitBy::image, seed);
  const Index people = std::ssize(members_of(labels));
  const Index outsiders =
      std::min(people / std::max<Index>(folds, 5), people - Evidence::people_needed(default_false_accept));
  const std::vector<Index> order = Random(seed).permutation(people);
  for (Index fold = 0; fold < folds; ++fold) {
    Split& split = detail::at(splits, fold);
    const auto stays = [&](Index i) {
      return outsiders <= 0 || detail::at(order, detail::at(labels, i)) / outsiders != fold;
    };
    const auto leavers = std::stable_partition(split.train.begin(), split.train.end(), stays);
    split.test.insert(split.test.end(), leavers, split.train.end());
    split.train.erase(leavers, split.train.end());
    std::sort(split.test.begin(), split.test.end());
  }
  return splits;
}

/// Takes out each probe that is a copy of a training image, and returns how many there were.
inline Index drop_copies(const Faces& faces, Split& split) {
  std::unordered_set<std::uint64_t> trained;
  for (const Index i : split.train) trained.insert(fingerprint_of(detail::at(faces.samples, i)));
  return static_cast<Index>(std::erase_if(
      split.test, [&](Index i) { return trained.contains(fingerprint_of(detail::at(faces.samples, i))); }));
}

namespace detail {

/// Runs the work, and adds its time to `seconds`.
template <class Work>
auto timed(double& seconds, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

/// Nothing for a model whose stages may lack the `tag()` that its `kind()` needs to compile.
template <class Model>
std::string stages_of(const Model& model) {
  if constexpr (requires { model.store(); }) {
    return {};
  } else {
    return model.kind().stages;
  }
}

inline void sort_worst_first(Evaluation& result) {
  std::stable_sort(result.confusions.begin(), result.confusions.end(),
                   [](const Confusion& a, const Confusion& b) {
                     return std::pair(a.named, a.score) > std::pair(b.named, b.score);
                   });
  const auto gravity = [](const Miss& miss) {
    const bool misnamed = miss.verdict == Verdict::match;
    return std::pair(misnamed, misnamed ? miss.best.score : -miss.best.score);
  };
  std::stable_sort(result.misses.begin(), result.misses.end(),
                   [&](const Miss& a, const Miss& b) { return gravity(a) > gravity(b); });
}

/// Adds a probe to the misses and to the confusions, if it belongs there. `trained` names `split.train`.
inline void note_mistake(Evaluation& result, const Split& split, const std::vector<std::string>& trained,
                         Index probe, const std::string& truth, bool known, const Identification& answer) {
  const Candidate& best = answer.candidates.front();
  if (known && answer.person != truth) result.misses.push_back({probe, answer.verdict, best});
  if (best.person == truth || !(known || answer.person)) return;
  const auto photo = std::ranges::find(trained, best.person);
  if (photo == trained.end()) return;
  result.confusions.push_back(
      {probe, at(split.train, photo - trained.begin()), best.score, answer.person.has_value()});
}

}  // namespace detail

/// train(some of the samples) gives a gallery. The results of all the splits are pooled.
template <class Train, class Samples>
Evaluation evaluate(std::string method, const Train& train, const Labelled<Samples>& all,
                    const std::vector<Split>& splits, const EvaluationOptions& options,
                    const Execution& policy) {
  Evaluation result{std::move(method)};
  detail::Verdicts verdicts;
  detail::RateSweep sweep(options.rates);
  detail::Spellings usual;
  double fits = 0;
  double probed = 0;
  for (const Split& split : splits) {
    if (split.test.empty()) continue;
    Labelled<Samples> training = subset(all, split.train);
    Labelled<Samples> probes = subset(all, split.test);
    for (std::string& name : training.people) name = usual(name);
    for (std::string& name : probes.people) name = usual(name);
    auto gallery = detail::timed(result.training_seconds, [&] { return train(std::as_const(training)); });
    const auto encoded =
        detail::timed(result.probe_seconds, [&] { return gallery.encode(probes.samples, policy); });
    const auto answers =
        detail::timed(result.probe_seconds, [&] { return gallery.identify(encoded, Top{1}, policy); });
    const std::vector<Person> enrolled = gallery.people();
    result.trials.add(gallery.score(encoded, policy), enrolled, probes.people);
    for (const Person& person : enrolled) verdicts.add_person(person.name);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const bool known = gallery.knows(probes.people[i]);
      verdicts.add(probes.people[i], known, answers[i]);
      detail::note_mistake(result, split, training.people, split.test[i], probes.people[i], known,
                           answers[i]);
    }
    result.false_accept = gallery.calibration().false_accept();
    result.stages = detail::stages_of(gallery.model());
    sweep.add(std::move(gallery), encoded, probes.people, policy);
    fits += 1;
    probed += static_cast<double>(answers.size());
  }
  detail::require(probed > 0, "there is nothing to test with: give a second, different photo of some people");
  for (const FacelessPhoto& photo : options.faceless) {
    const std::string person = usual(photo.person);
    if (!verdicts.knows(person)) continue;
    verdicts.add_faceless(person);
    result.faceless.push_back({photo.source, person});
  }
  result.named = verdicts.named();
  result.named_of_all_photos = verdicts.named_of_all_photos();
  result.misnamed = verdicts.misnamed();
  result.strangers_named = verdicts.strangers_named();
  result.people = verdicts.people();
  result.naming_by_rate = sweep.points();
  result.training_seconds /= fits;
  result.probe_seconds /= probed;
  detail::sort_worst_first(result);
  return result;
}

/// The same, with the default options.
template <class Train, class Samples>
Evaluation evaluate(std::string method, const Train& train, const Labelled<Samples>& all,
                    const std::vector<Split>& splits, const Execution& policy = {}) {
  return evaluate(std::move(method), train, all, splits, EvaluationOptions{}, policy);
}

}  // namespace lineament
