// Measures what strangers score. A fit pushes apart exactly the people that it has seen, so their scores
// against each other say nothing about strangers: the stages are fitted again with some people held out.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/calibration/bootstrap.hpp>
#include <lineament/calibration/refit.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/core/progress.hpp>

namespace lineament::detail {

/// The impostors' scores for one kind of comparison.
struct ImpostorScores {
  static constexpr Index most_targets = 2000;  // of one probe

  std::vector<ImpostorScore> comparisons;
  Index targets = 0;
  Index templates = 0;

  /// `scores` has a row for each of the targets from `first_row` on, and a column for each of the probes.
  template <class Scalar>
  void record(const Matrix<Scalar>& scores, Index first_row, const Selection& against, Labels probes,
              const std::vector<bool>& skipped, FunctionRef<double(double)> convert) {
    const Index count = std::ssize(against.people);
    const Index step = std::max<Index>(1, ceil_div(count, most_targets));
    targets += count;
    templates += std::ssize(against.samples);
    for (Index j = 0; j < scores.cols(); ++j) {
      for (Index i = j % step; i < count && !at(skipped, at(probes, j)); i += step) {
        const Scalar score = scores(first_row + i, j);
        require(std::isfinite(score), "expected finite scores from the matcher, got ", score);
        const ImpostorScore comparison{convert(static_cast<double>(score)),
                                       static_cast<std::int32_t>(at(probes, j)),
                                       static_cast<std::int32_t>(at(against.people, i))};
        if (comparison.probe != comparison.target) comparisons.push_back(comparison);
      }
    }
  }
};

/// Gives the method fitted without the people who are marked.
template <class Scalar>
using FitWithout = FunctionRef<std::unique_ptr<Refit<Scalar>>(const std::vector<bool>&)>;

template <class Scalar>
class HeldOut {
 public:
  HeldOut(const Population& everybody, const Method& method, FitWithout<Scalar> fit_without,
          std::uint64_t seed)
      : everybody_(everybody),
        method_(method),
        fit_without_(fit_without),
        random_(seed),
        result_{{method.perfect_score}} {}

  /// Held-out members and the given strangers are summarised apart. Strangers who are easy to reject, such as
  /// those from another camera, then cannot lower a threshold.
  MeasuredImpostors measure(const OnProgress& progress, const Execution& policy) && {
    const std::array plans{plan(0, everybody_.members, true),
                           plan(everybody_.members, everybody_.strangers, everybody_.fits_strangers())};
    const Index total = std::ssize(plans[0]) + std::ssize(plans[1]);
    Index done = 0;
    for (const Folds& folds : plans) {
      std::vector<Scores> by_condition(to_size(method_.conditions));
      for (const std::vector<bool>& held : folds) {
        if (progress) progress({"calibrating", done++, total});
        run(held, comparisons_per_plan / std::ssize(folds), by_condition);
      }
      summarise(by_condition, policy);
    }
    if (progress) progress({"calibrating", total, total});
    return std::move(result_);
  }

 private:
  using Folds = std::vector<std::vector<bool>>;  // who is held out in each

  static constexpr Index comparisons_per_plan = 500'000;
  static constexpr Index most_degraded = 150;  // probes in a fold

  struct Scores {
    ImpostorScores trained;
    ImpostorScores added;
    ImpostorScores degraded;
  };

  void summarise(std::vector<Scores>& by_condition, const Execution& policy) {
    struct Job {
      Index condition;
      Against against;
      ImpostorScores* scores;
      Random random;
    };
    std::vector<Job> jobs;
    for (Index condition = 0; condition < method_.conditions; ++condition) {
      const auto add = [&](Against against, ImpostorScores& scores) {
        if (scores.comparisons.empty()) return;
        jobs.push_back(
            {condition, against, &scores, random_.split(QuantileBootstrap::draws_for(scores.comparisons))});
      };
      Scores& own = at(by_condition, condition);
      add(Against::all, own.trained);
      add(Evidence{everybody_.members}.rests_on_strangers() ? Against::all : Against::added, own.added);
      add(Against::degraded, own.degraded);
    }
    std::vector<Vector<double>> tables = policy.collect(std::ssize(jobs), [&](Index i) {
      return QuantileBootstrap::quantiles(std::move(at(jobs, i).scores->comparisons), at(jobs, i).random);
    });
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const Job& job = jobs[i];
      std::optional<double> templates;
      if (method_.pairwise)
        templates = static_cast<double>(job.scores->templates) / static_cast<double>(job.scores->targets);
      result_.distributions.push_back({job.condition, job.against, {std::move(tables[i]), templates}});
    }
  }

  [[nodiscard]] std::vector<bool> nobody() const {
    return std::vector<bool>(to_size(everybody_.members + everybody_.strangers));
  }

  /// Cross-validation over the people who are in the fit. Two of them are compared as newcomers only if they
  /// fall in the same fold, so for a small group it is repeated, up to four times.
  Folds plan(Index first, Index count, bool in_the_fit) {
    if (count < (in_the_fit ? 2 : 1)) return {};
    // Ten folds are more like the whole fit than five, but need enough people for pairs, and cost twice as
    // much.
    const Index wanted = count >= 50 && everybody_.labels.size() <= 1000 ? 10 : 5;
    const Index parts = in_the_fit ? std::min(wanted, count) : 1;
    const Index repeats = in_the_fit && count > parts ? std::clamp<Index>(80 / count, 1, 4) : 1;
    Folds folds(to_size(repeats * parts), nobody());
    for (Index repeat = 0; repeat < repeats; ++repeat) {
      const std::vector<Index> order = random_.permutation(count);
      for (Index i = 0; i < count; ++i)
        at(at(folds, repeat * parts + i % parts), first + at(order, i)) = true;
    }
    return folds;
  }

  /// Takes a score of this model to the scale of the whole fit, and then to that of the distributions.
  [[nodiscard]] auto conversion(const Refit<Scalar>& model) const {
    const ScoreAnchors to = method_.anchors.value_or(ScoreAnchors{});
    const ScoreAnchors from = model.anchors().value_or(ScoreAnchors{});
    const bool spread = to.typical < to.identical && from.typical < from.identical;
    const double gain = spread ? (to.typical - to.identical) / (from.typical - from.identical) : 1;
    return [=, scale = result_.scale](double score) {
      return scale.stretch(to.identical + gain * (score - from.identical));
    };
  }

  [[nodiscard]] std::vector<Index> labels_of(const std::vector<Index>& samples) const {
    std::vector<Index> labels;
    for (const Index sample : samples) labels.push_back(at(everybody_.labels, sample));
    return labels;
  }

  static std::vector<Index> at_most(Index count, std::vector<Index> samples) {
    samples.resize(std::min(samples.size(), to_size(count)));
    return samples;
  }

  /// Enrols some held-out samples under one degradation, and scores them against each other.
  void share_a_degradation(Refit<Scalar>& model, Index known, const std::vector<Index>& probes,
                           ImpostorScores& scores) {
    const Draw draw{at_most(most_degraded / 3, probes), *method_.shared_condition, random_.bits(), true};
    const std::vector<Index> labels = labels_of(draw.samples);
    const Selection added(
        labels, [](Index /*person*/) { return true; }, known);
    model.enrol(draw, added.labels);
    scores.record(model.score(draw), known, added, labels, nobody(), conversion(model));
  }

  /// Scores the held-out people against the trained ones, and then against each other as later additions.
  /// A store that is not pairwise learns to reject whoever is enrolled, so then they enrol by halves.
  void run(const std::vector<bool>& held, Index budget, std::vector<Scores>& by_condition) {
    const std::unique_ptr<Refit<Scalar>> fitted = fit_without_(held);
    const Selection members(everybody_.labels,
                            [&](Index person) { return everybody_.is_member(person) && !at(held, person); });
    const Selection absent(everybody_.labels, [&](Index person) -> bool { return at(held, person); });
    const Index known = std::ssize(members.people);
    const Index newcomers = std::ssize(absent.people);

    std::vector<Index> probes = absent.samples;
    random_.shuffle(probes);
    probes = at_most(std::max<Index>(budget / std::min(known + newcomers, ImpostorScores::most_targets), 20),
                     probes);
    const std::vector<Index> labels = labels_of(probes);

    const auto observe = [&](Refit<Scalar>& model, const std::vector<bool>& entering, bool against_members) {
      const Selection added(
          everybody_.labels, [&](Index person) -> bool { return at(entering, person); }, known);
      if (!added.samples.empty()) model.enrol({added.samples}, added.labels);
      const std::uint64_t seed = method_.conditions > 1 ? random_.bits() : 0;
      const std::vector<bool> skipped = method_.pairwise || newcomers == 1 ? nobody() : entering;
      for (Index condition = 0; condition < method_.conditions; ++condition) {
        const Matrix<Scalar> scores =
            model.score({condition == 0 ? probes : at_most(most_degraded, probes), condition, seed});
        Scores& own = at(by_condition, condition);
        if (against_members) own.trained.record(scores, 0, members, labels, skipped, conversion(model));
        own.added.record(scores, known, added, labels, skipped, conversion(model));
      }
    };
    if (method_.shared_condition)
      share_a_degradation(*fitted->clone(), known, probes,
                          at(by_condition, *method_.shared_condition).degraded);
    if (method_.pairwise) return observe(*fitted, held, true);
    observe(*fitted->clone(), nobody(), true);
    for (Index half = 0; half < std::min<Index>(2, newcomers); ++half) {
      std::vector<bool> entering = nobody();
      for (Index i = half; i < newcomers; i += 2) at(entering, at(absent.people, i)) = true;
      observe(*fitted->clone(), entering, false);
    }
  }

  const Population& everybody_;
  Method method_;
  FitWithout<Scalar> fit_without_;
  Random random_;
  MeasuredImpostors result_;
};

/// The distributions of impostors' scores, on the scale of the fit to everybody.
template <class Scalar>
MeasuredImpostors measure_impostors(const Population& everybody, const Method& method,
                                    FitWithout<Scalar> fit_without, std::uint64_t seed,
                                    const OnProgress& progress, const Execution& policy) {
  return HeldOut<Scalar>(everybody, method, fit_without, seed).measure(progress, policy);
}

LINEAMENT_INSTANCE(MeasuredImpostors measure_impostors(const Population&, const Method&, FitWithout<float>,
                                                       std::uint64_t, const OnProgress&, const Execution&));

}  // namespace lineament::detail
