// How a method does on faces that it was not trained on.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/execution.hpp>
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

/// A gallery's verdicts, by the person of the probe.
class Verdicts {
 public:
  void add(const std::string& truth, bool known, const Identification& result) {
    const bool right = result.person == truth;
    const bool wrong = result.person && !right;
    if (known) named_[truth] += {right, 1};
    (known ? misnamed_ : strangers_named_)[truth] += {wrong, 1};
  }

  void report(Evaluation& result) const {
    result.named = total(named_);
    result.misnamed = total(misnamed_);
    result.strangers_named = total(strangers_named_);
  }

 private:
  using Counts = std::map<std::string, Count>;

  static Estimate total(const Counts& counts) {
    std::vector<Count> people;
    for (const auto& [person, count] : counts) people.push_back(count);
    return estimate(people);
  }

  Counts named_;
  Counts misnamed_;
  Counts strangers_named_;
};

/// Runs the work, and adds its time to `seconds`.
template <class Work>
auto timed(double& seconds, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace detail

/// train(some of the samples) gives a gallery. The results of all the splits are pooled.
template <class Train, class Samples>
Evaluation evaluate(std::string method, const Train& train, const Labelled<Samples>& all,
                    const std::vector<Split>& splits, const Execution& policy = {}) {
  Evaluation result{std::move(method)};
  detail::Verdicts verdicts;
  double fits = 0;
  double probed = 0;
  for (const Split& split : splits) {
    if (split.test.empty()) continue;
    Labelled<Samples> training = subset(all, split.train);
    Labelled<Samples> probes = subset(all, split.test);
    detail::Spellings usual;
    for (std::string& name : training.people) name = usual(name);
    for (std::string& name : probes.people) name = usual(name);
    const auto gallery =
        detail::timed(result.training_seconds, [&] { return train(std::as_const(training)); });
    const auto answers =
        detail::timed(result.probe_seconds, [&] { return gallery.identify(probes.samples, Top{1}, policy); });
    result.trials.add(gallery.score(probes.samples, policy), gallery.people(), probes.people);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const bool known = gallery.knows(probes.people[i]);
      const auto& [first, score] = answers[i].candidates.front();
      verdicts.add(probes.people[i], known, answers[i]);
      if (first == probes.people[i] || !(known || answers[i].person)) continue;
      const auto photo = std::ranges::find(training.people, first);
      if (photo == training.people.end()) continue;
      result.confusions.push_back({split.test[i], detail::at(split.train, photo - training.people.begin()),
                                   score, answers[i].person.has_value()});
    }
    fits += 1;
    probed += static_cast<double>(answers.size());
  }
  detail::require(probed > 0, "there is nothing to test with: give a second, different photo of some people");
  verdicts.report(result);
  result.training_seconds /= fits;
  result.probe_seconds /= probed;
  std::stable_sort(result.confusions.begin(), result.confusions.end(),
                   [](const Confusion& a, const Confusion& b) {
                     return std::pair(a.named, a.score) > std::pair(b.named, b.score);
                   });
  return result;
}

}  // namespace lineament
