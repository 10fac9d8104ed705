// Measures what strangers score. A fit pushes apart exactly the people that it has seen, so their scores
// against each other say nothing about strangers: the stages are fitted again with some people held out.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/gallery/training_set.hpp>

namespace lineament::detail {

template <class Trainer>
class HeldOut {
  using Model = typename Trainer::Model;
  using Batch = typename Trainer::Batch;
  using Scalar = typename Model::Score;

 public:
  HeldOut(const Trainer& trainer, const Cohort<Batch>& cohort, std::uint64_t seed, const Execution& policy)
      : trainer_(trainer), cohort_(cohort), policy_(policy), random_(seed) {}

  /// The stages with nobody held out.
  [[nodiscard]] Model fit_whole() const { return fit_without(nobody()); }

  /// Held-out members and the given strangers make separate tails, so strangers who are easy to reject,
  /// such as those from another camera, cannot lower a threshold.
  /// They are added to `tails`, with the scores put on the scale of the `whole` fit.
  void measure(const Model& whole, Tails& tails, const std::function<void(Index, Index)>& report) {
    scale_ = tails.scale;
    anchors_ = whole.score_anchors();
    const std::array plans{plan(0, cohort_.members(), true),
                           plan(cohort_.members(), cohort_.strangers, cohort_.fits_strangers())};
    Index done = 0;
    for (const Plan& rounds : plans) {
      ByCondition<Sighting> sightings;
      for (const std::vector<bool>& held : rounds) {
        report(done++, std::ssize(plans[0]) + std::ssize(plans[1]));
        run(held, comparisons_per_plan / std::ssize(rounds), sightings);
      }
      summarise(sightings, tails);
    }
    report(done, done);
  }

 private:
  using Plan = std::vector<std::vector<bool>>;  // who is held out, for each round

  static constexpr Index comparisons_per_plan = 500'000;
  static constexpr Index most_degraded = 150;  // probes a round
  static constexpr Index most_targets = 2000;  // of one probe, in one tail

  struct Scores {
    std::vector<Comparison> comparisons;
    Index targets = 0;
    Index templates = 0;

    /// `scores` has a row for each of the targets from `first_row` on, and has a column for each of the
    /// probes.
    void record(const Matrix<Scalar>& scores, Index first_row, const Selection& against, Labels probes,
                const std::vector<bool>& skipped, const std::function<double(double)>& convert) {
      const Index count = std::ssize(against.people);
      const Index step = std::max<Index>(1, ceil_div(count, most_targets));
      targets += count;
      templates += std::ssize(against.samples);
      for (Index j = 0; j < scores.cols(); ++j) {
        for (Index i = j % step; i < count && !at(skipped, at(probes, j)); i += step) {
          const Scalar score = scores(first_row + i, j);
          require(std::isfinite(score), "expected finite scores from the matcher, got ", score);
          const Comparison comparison{convert(static_cast<double>(score)),
                                      static_cast<std::int32_t>(at(probes, j)),
                                      static_cast<std::int32_t>(at(against.people, i))};
          if (comparison.probe != comparison.target) comparisons.push_back(comparison);
        }
      }
    }
  };

  struct Sighting {
    Scores trained{};
    Scores added{};
    Scores shadowed{};
  };

  void summarise(ByCondition<Sighting>& sightings, Tails& tails) {
    const Against later = Evidence{cohort_.members()}.rests_on_strangers() ? Against::all : Against::added;
    std::vector<std::tuple<Condition, Against, Scores*, Random>> jobs;
    for (const Condition condition : conditions) {
      auto& [trained, added, shadowed] = sightings[condition];
      for (const auto& [against, scores] :
           {std::pair{Against::all, &trained}, {later, &added}, {Against::shadowed, &shadowed}}) {
        if (!scores->comparisons.empty())
          jobs.emplace_back(condition, against, scores, random_.split(Tail::draws_for(scores->comparisons)));
      }
    }
    const auto fit = [&](Index i) {
      auto [condition, against, scores, random] = at(jobs, i);
      // A store that is not pairwise compares a probe once with a person, however many photos they have.
      const double each = Model::pairwise
                              ? static_cast<double>(scores->templates) / static_cast<double>(scores->targets)
                              : std::numeric_limits<double>::max();
      return TailFor{condition, against, Tail::fit(std::move(scores->comparisons), each, random)};
    };
    for (TailFor& tail : policy_.collect(std::ssize(jobs), fit)) tails.all.push_back(std::move(tail));
  }

  [[nodiscard]] std::vector<bool> nobody() const {
    return std::vector<bool>(to_size(cohort_.members() + cohort_.strangers));
  }

  /// People in the fit are held out a part at a time. Two are compared as newcomers only if they fall in
  /// the same part, so a small group is dealt again, up to four times, to show more of its pairs.
  Plan plan(Index first, Index count, bool in_the_fit) {
    if (count < (in_the_fit ? 2 : 1)) return {};
    // A fit that lacks fewer people is more like the whole one, if tenths still hold pairs and come cheap.
    const Index folds = count >= 50 && cohort_.samples.count() <= 1000 ? 10 : 5;
    const Index parts = in_the_fit ? std::min(folds, count) : 1;
    const Index deals = in_the_fit && count > parts ? std::clamp<Index>(80 / count, 1, 4) : 1;
    Plan rounds(to_size(deals * parts), nobody());
    for (Index deal = 0; deal < deals; ++deal) {
      const std::vector<Index> order = random_.permutation(count);
      for (Index i = 0; i < count; ++i) at(at(rounds, deal * parts + i % parts), first + at(order, i)) = true;
    }
    return rounds;
  }

  /// Stages fitted without the people marked in `held`, and with the other members enrolled.
  [[nodiscard]] Model fit_without(const std::vector<bool>& held) const {
    const Selection fitted(cohort_.labels, [&](Index person) {
      return !at(held, person) && (cohort_.is_member(person) || cohort_.fits_strangers());
    });
    const Index enrolled = std::ranges::count_if(
        fitted.samples, [&](Index sample) { return cohort_.is_member(at(cohort_.labels, sample)); });
    return trainer_.fit(fitted, enrolled, policy_);
  }

  /// Calls visit(condition, the samples in that condition).
  template <class Visit>
  void in_each_condition(const Batch& samples, const Visit& visit) {
    if constexpr (std::same_as<Batch, ImageBatch>) {
      const std::uint64_t seed = random_.bits();
      for (const Condition condition : conditions) {
        const Index count =
            condition == Condition::clear ? samples.count() : std::min(samples.count(), most_degraded);
        const std::vector<Image> images = policy_.collect(count, [&](Index i) {
          return degraded(samples[i], condition, !Model::resamples,
                          Random(seed + static_cast<std::uint64_t>(i)));
        });
        ImageBatch probes(images);
        probes.set_condition(condition);
        visit(condition, probes);
      }
    } else {
      visit(Condition::clear, samples);
    }
  }

  /// A score of this model, as the whole fit would give it, on the scale of the tails.
  [[nodiscard]] std::function<double(double)> conversion(const Model& model) const {
    const ScoreAnchors to = anchors_.value_or(ScoreAnchors{});
    const ScoreAnchors from = model.score_anchors().value_or(ScoreAnchors{});
    const bool spread = to.typical < to.identical && from.typical < from.identical;
    const double gain = spread ? (to.typical - to.identical) / (from.typical - from.identical) : 1;
    return [=, scale = scale_](double score) {
      return scale.stretch(to.identical + gain * (score - from.identical));
    };
  }

  /// Enrols some held-out photos under one shadow, and scores them against each other.
  void share_a_shadow(Model model, std::vector<Index> samples, Scores& scores) {
    samples.resize(std::min(samples.size(), to_size(most_degraded / 3)));
    const Random light(random_.bits());
    std::vector<Image> images;
    std::vector<Index> owners;
    for (const Index sample : samples) {
      images.push_back(degraded(cohort_.samples[sample], Condition::shadowed, false, light));
      owners.push_back(at(cohort_.labels, sample));
    }
    ImageBatch batch(images);
    batch.set_condition(Condition::shadowed);
    const Index known = model.people();
    const Selection added(
        owners, [](Index /*person*/) { return true; }, known);
    model.enrol(batch, added.labels, policy_);
    scores.record(score_in_blocks(model, batch, policy_), known, added, owners, nobody(), conversion(model));
  }

  /// Scores the held-out people against the trained ones, and then against each other as later additions.
  /// A store that is not pairwise learns to reject whoever is enrolled, so then they enrol by halves.
  void run(const std::vector<bool>& held, Index budget, ByCondition<Sighting>& sightings) {
    Model fitted = fit_without(held);
    const Selection members(cohort_.labels,
                            [&](Index person) { return cohort_.is_member(person) && !at(held, person); });
    const Selection absent(cohort_.labels, [&](Index person) -> bool { return at(held, person); });
    const Index known = std::ssize(members.people);
    const Index newcomers = std::ssize(absent.people);

    std::vector<Index> drawn = absent.samples;
    random_.shuffle(drawn);
    drawn.resize(std::min(drawn.size(),
                          to_size(std::max<Index>(budget / std::min(known + newcomers, most_targets), 20))));
    std::vector<Index> owners;
    for (const Index sample : drawn) owners.push_back(at(cohort_.labels, sample));

    const auto observe = [&](Model model, const std::vector<bool>& entering, bool against_members) {
      const Selection added(
          cohort_.labels, [&](Index person) -> bool { return at(entering, person); }, known);
      if (!added.samples.empty()) model.enrol(cohort_.samples.select(added.samples), added.labels, policy_);
      in_each_condition(cohort_.samples.select(drawn), [&](Condition condition, const Batch& probes) {
        const Matrix<Scalar> scores = score_in_blocks(model, probes, policy_);
        const std::vector<bool> skipped = Model::pairwise || newcomers == 1 ? nobody() : entering;
        if (against_members)
          sightings[condition].trained.record(scores, 0, members, owners, skipped, conversion(model));
        sightings[condition].added.record(scores, known, added, owners, skipped, conversion(model));
      });
    };
    if constexpr (std::same_as<Batch, ImageBatch>)
      share_a_shadow(fitted, drawn, sightings[Condition::shadowed].shadowed);
    if constexpr (Model::pairwise) {
      observe(std::move(fitted), held, true);
    } else {
      observe(fitted, nobody(), true);
      for (Index half = 0; half < std::min<Index>(2, newcomers); ++half) {
        std::vector<bool> entering = nobody();
        for (Index i = half; i < newcomers; i += 2) at(entering, at(absent.people, i)) = true;
        observe(fitted, entering, false);
      }
    }
  }

  const Trainer& trainer_;
  const Cohort<Batch>& cohort_;
  const Execution& policy_;
  Random random_;
  ScoreScale scale_;
  std::optional<ScoreAnchors> anchors_;
};

}  // namespace lineament::detail
