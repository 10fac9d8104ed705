// Measures what strangers score. A fit pushes apart exactly the people that it has seen, so their scores
// against each other say nothing about strangers: the stages are fitted again with some people held out.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/core/concepts.hpp>
#include <lineament/gallery/calibration.hpp>
#include <lineament/gallery/cohort.hpp>

namespace lineament::detail {

/// Some of a cohort's samples, with their people renumbered in the order in which they appear.
struct Selection {
  std::vector<Index> samples;
  std::vector<Index> labels;
  std::vector<Index> people;  // the cohort's number for each new one

  template <class Predicate>
  Selection(Labels all, const Predicate& takes_person, Index first_label = 0) {
    std::vector<Index> renumbered(all.size(), -1);
    for (Index i = 0; i < std::ssize(all); ++i) {
      const Index person = at(all, i);
      if (!takes_person(person)) continue;
      if (at(renumbered, person) < 0) {
        at(renumbered, person) = first_label + std::ssize(people);
        people.push_back(person);
      }
      samples.push_back(i);
      labels.push_back(at(renumbered, person));
    }
  }
};

template <Trainable Recipe, class Scalar>
class HeldOut {
  using Learned = typename FittedPipeline<Recipe, Scalar>::Learned;

 public:
  HeldOut(const Recipe& recipe, const Cohort<Scalar>& cohort, std::uint64_t seed, const Execution& policy)
      : stages_(recipe.pipeline()), cohort_(cohort), policy_(policy), random_(seed) {}

  /// The stages with nobody held out.
  [[nodiscard]] Learned fit_whole() const { return fit_without(nobody()); }

  /// Held-out members and the given strangers make separate tails, so strangers who are easy to reject,
  /// such as those from another camera, cannot lower a threshold.
  /// The scores are put on the scale of the `whole` fit.
  Tails measure(const Learned& whole, const std::function<void(Index, Index)>& report) {
    scale_ = {perfect_score(whole.store())};
    anchors_ = score_anchors(whole.store());
    const std::array plans{plan(0, cohort_.members(), true),
                           plan(cohort_.members(), cohort_.strangers, fits_strangers())};
    Tails tails{.scale = scale_, .least_side = least_side()};
    Index done = 0;
    for (const Plan& rounds : plans) {
      std::vector<Sighting> sightings{{Resolution::full}, {Resolution::low}};
      if (cohort_.images.empty()) sightings.pop_back();
      for (const std::vector<bool>& held : rounds) {
        report(done++, std::ssize(plans[0]) + std::ssize(plans[1]));
        run(held, comparisons_per_plan / std::ssize(rounds), sightings);
      }
      for (Sighting& sighting : sightings) {
        std::move(sighting.trained).summarise(sighting.resolution, false, tails, random_);
        std::move(sighting.added).summarise(sighting.resolution, true, tails, random_);
      }
    }
    report(done, done);
    return tails;
  }

 private:
  using Plan = std::vector<std::vector<bool>>;  // who is held out, for each round

  static constexpr Index folds = 5;
  static constexpr Index comparisons_per_plan = 500'000;

  struct Scores {
    std::vector<Comparison> comparisons;
    Index targets = 0;
    Index templates = 0;

    /// `scores` ends with a row for each of the targets, and has a column for each of the probes.
    void record(const Matrix<Scalar>& scores, const Selection& against, Labels probes,
                const std::vector<bool>& skipped, const std::function<double(double)>& convert) {
      const Index count = std::ssize(against.people);
      targets += count;
      templates += std::ssize(against.samples);
      for (Index j = 0; j < scores.cols(); ++j) {
        for (Index i = 0; i < count && !at(skipped, at(probes, j)); ++i) {
          const Scalar score = scores(scores.rows() - count + i, j);
          require(std::isfinite(score), "expected finite scores from the matcher, got ", score);
          const Comparison comparison{convert(static_cast<double>(score)),
                                      static_cast<std::int32_t>(at(probes, j)),
                                      static_cast<std::int32_t>(at(against.people, i))};
          if (comparison.probe != comparison.target) comparisons.push_back(comparison);
        }
      }
    }

    void summarise(Resolution probes, bool added, Tails& tails, Random& random) && {
      if (comparisons.empty()) return;
      const double each = static_cast<double>(templates) / static_cast<double>(targets);
      tails.all.push_back({probes, added, Tail::fit(std::move(comparisons), each, random)});
    }
  };

  struct Sighting {
    Resolution resolution;
    Scores trained{};
    Scores added{};
  };

  /// A few people span too small a subspace to tell strangers from, so the strangers then join the fit.
  [[nodiscard]] bool fits_strangers() const {
    return Evidence{cohort_.members(), cohort_.strangers}.rests_on_strangers() &&
           cohort_.strangers >= Evidence::least_people;
  }

  /// Templates a little smaller than the usual training photo still score as those do.
  [[nodiscard]] Index least_side() const {
    std::vector<Index> sides;
    for (const ImageView& image : cohort_.images) sides.push_back(shorter_side(image));
    std::sort(sides.begin(), sides.end());
    return sides.empty() ? 0 : std::min(least_full_side, sides[sides.size() / 2] * 3 / 4);
  }

  [[nodiscard]] std::vector<bool> nobody() const {
    return std::vector<bool>(to_size(cohort_.members() + cohort_.strangers));
  }

  /// People in the fit are held out a fifth at a time. Two are compared as newcomers only if they fall in
  /// the same fifth, so a small group is dealt again, up to four times, to show more of its pairs.
  Plan plan(Index first, Index count, bool in_the_fit) {
    if (count < (in_the_fit ? 2 : 1)) return {};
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
  [[nodiscard]] Learned fit_without(const std::vector<bool>& held) const {
    const Selection fitted(cohort_.labels, [&](Index person) {
      return !at(held, person) && (cohort_.is_member(person) || fits_strangers());
    });
    const Index enrolled = std::ranges::count_if(
        fitted.samples, [&](Index sample) { return cohort_.is_member(at(cohort_.labels, sample)); });
    const auto fit = [&](const Planes<Scalar>& features) {
      return Learned::fit(stages_.subspaces(), stages_.matcher(), features, fitted.labels, enrolled, policy_);
    };
    return fitted.samples.size() == cohort_.labels.size() ? fit(cohort_.features)
                                                          : fit(cohort_.features.select(fitted.samples));
  }

  [[nodiscard]] Planes<Scalar> features_at(Resolution resolution, const std::vector<Index>& samples) const {
    if (resolution == Resolution::full) return cohort_.features.select(samples);
    const auto reduced = [&](Index i) { return at_low_resolution(at(cohort_.images, at(samples, i))); };
    return features_of<Scalar>(stages_.fixed_stages(), std::ssize(samples), reduced, policy_);
  }

  /// Some of the held-out samples, as probes for each sighting.
  struct Probes {
    std::vector<Index> owners;
    std::vector<Matrix<Scalar>> vectors;
  };

  [[nodiscard]] Probes draw_probes(const Learned& fitted, std::vector<Index> samples, Index most,
                                   const std::vector<Sighting>& sightings) {
    random_.shuffle(samples);
    samples.resize(std::min(samples.size(), to_size(most)));
    Probes probes;
    for (const Index sample : samples) probes.owners.push_back(at(cohort_.labels, sample));
    for (const Sighting& sighting : sightings)
      probes.vectors.push_back(fitted.project(features_at(sighting.resolution, samples), policy_));
    return probes;
  }

  /// A score of this store, as the whole fit would give it, on the scale of the tails.
  template <class Store>
  [[nodiscard]] std::function<double(double)> conversion(const Store& store) const {
    const ScoreAnchors to = anchors_.value_or(ScoreAnchors{});
    const ScoreAnchors from = score_anchors(store).value_or(ScoreAnchors{});
    const bool spread = to.typical < to.identical && from.typical < from.identical;
    const double gain = spread ? (to.typical - to.identical) / (from.typical - from.identical) : 1;
    return [=, scale = scale_](double score) {
      return scale.stretch(to.identical + gain * (score - from.identical));
    };
  }

  /// Scores the held-out people against the trained ones, and then against each other as later additions.
  /// A store that is not pairwise learns to reject whoever is enrolled, so then they enrol by halves.
  void run(const std::vector<bool>& held, Index budget, std::vector<Sighting>& sightings) {
    const Learned fitted = fit_without(held);
    const Selection members(cohort_.labels,
                            [&](Index person) { return cohort_.is_member(person) && !at(held, person); });
    const Selection absent(cohort_.labels, [&](Index person) -> bool { return at(held, person); });
    const Index known = std::ssize(members.people);
    const Probes probes = draw_probes(
        fitted, absent.samples, std::max<Index>(budget / (known + std::ssize(absent.people)), 20), sightings);

    const auto record = [&](const auto& store, const Selection& against, Scores Sighting::*kind,
                            const std::vector<bool>& skipped) {
      for (std::size_t i = 0; i < sightings.size(); ++i) {
        (sightings[i].*kind)
            .record(store.score(probes.vectors[i], policy_), against, probes.owners, skipped,
                    conversion(store));
      }
    };
    record(fitted.store(), members, &Sighting::trained, nobody());

    const Index parts = Pairwise<std::remove_cvref_t<decltype(fitted.store())>>
                            ? 1
                            : std::min<Index>(2, std::ssize(absent.people));
    for (Index part = 0; part < parts; ++part) {
      std::vector<bool> entering = nobody();
      for (Index i = part; i < std::ssize(absent.people); i += parts)
        at(entering, at(absent.people, i)) = true;
      const Selection added(
          cohort_.labels, [&](Index person) -> bool { return at(entering, person); }, known);
      auto store = fitted.store();
      store.enrol(fitted.project(cohort_.features.select(added.samples), policy_), added.labels, policy_);
      record(store, added, &Sighting::added, parts == 1 ? nobody() : entering);
    }
  }

  PipelineOf<Recipe> stages_;
  const Cohort<Scalar>& cohort_;
  const Execution& policy_;
  Random random_;
  ScoreScale scale_;
  std::optional<ScoreAnchors> anchors_;
};

}  // namespace lineament::detail
