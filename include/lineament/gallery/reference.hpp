// Calibration for a gallery that is too small to calibrate itself.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/gallery/calibration.hpp>
#include <lineament/gallery/cohort.hpp>

namespace lineament {

/// What strangers scored, beforehand and on other people, with a pipeline that fits nothing to its gallery.
/// All scores are minus the log of their gap from a perfect one.
struct Reference {
  /// Against one template.
  ByCondition<std::array<double, detail::Tail::rungs>> ladders;

  /// Of the scores between different people, and of each photo's best among its own person's others.
  double median_between = 0;
  double upper_quartile_within = 0;
};

/// Aligned faces are more alike than crops.
struct References {
  Reference crops;
  Reference portraits;

  /// There is none for a framing other than the default.
  [[nodiscard]] const Reference* for_framing(const std::optional<Framing>& framing) const {
    if (!framing) return &crops;
    return framing == Framing{} ? &portraits : nullptr;
  }
};

namespace detail {

/// Photos from one camera and room are more alike than those of the reference, strangers' too.
struct Likeness {
  std::vector<Comparison> between;
  std::vector<double> within;
  Index people = 0;
  bool shadowed = false;  // any of the photos

  /// `scores` has a column for each photo, and a row for each of the first ones, which are members'.
  template <class Scalar>
  Likeness(const Matrix<Scalar>& scores, Labels labels) : people(labels.back() + 1) {
    const ScoreScale scale{1};
    for (Index j = 0; j < scores.cols(); ++j) {
      double own = std::numeric_limits<double>::lowest();
      for (Index i = 0; i < scores.rows(); ++i) {
        const Comparison pair{scale.stretch(static_cast<double>(scores(i, j))),
                              static_cast<std::int32_t>(at(labels, j)),
                              static_cast<std::int32_t>(at(labels, i))};
        if (pair.probe != pair.target) between.push_back(pair);
        if (pair.probe == pair.target && i != j) own = std::max(own, pair.score);
      }
      if (own > std::numeric_limits<double>::lowest()) within.push_back(own);
    }
    std::sort(between.begin(), between.end());
    std::sort(within.begin(), within.end());
  }

  [[nodiscard]] double median_between() const { return between.at(between.size() / 2).score; }
  [[nodiscard]] double upper_quartile_within() const { return within.at(within.size() * 3 / 4); }

  /// The reference's tails, raised by as much as the gallery's own photos suggest. What they cannot show,
  /// as with one photo or with one added later, gets the whole allowance. The tail that they do show counts
  /// too.
  [[nodiscard]] std::vector<TailFor> tails_from(const Reference& reference) const {
    constexpr double allowance = 0.6;
    constexpr double alone = 0.1;  // with nobody else to compare
    // The fewer the people, the less their few pairs show of the spread among strangers.
    const double reach = 1.4 + 3.0 / static_cast<double>(people);
    double rise =
        within.empty() || shadowed
            ? allowance
            : std::clamp(0.25 * (upper_quartile_within() - reference.upper_quartile_within), 0.0, allowance);
    rise = between.empty() ? rise + alone
                           : std::max(rise, reach * (median_between() - reference.median_between));
    std::vector<TailFor> tails;
    for (const Condition condition : conditions) {
      const Eigen::Map<const Vector<double>> ladder(reference.ladders[condition].data(), Tail::rungs);
      tails.push_back({condition, Against::all, Tail(ladder.array() + rise, 1)});
      tails.push_back({condition, Against::added, Tail(ladder.array() + std::max(rise, allowance), 1)});
    }
    Random random(0);
    if (!between.empty()) tails.push_back({Condition::clear, Against::all, Tail::fit(between, 1, random)});
    return tails;
  }
};

/// Among some of the photos of the cohort. Each of a member's is enrolled as a person of its own.
template <class Trainer>
Likeness likeness_of(const Trainer& trainer, const Cohort<ImageBatch>& cohort, const Execution& policy) {
  constexpr Index most_each = 40;
  constexpr Index most_photos = 1000;
  std::vector<Index> photos;
  std::vector<Index> owners;
  const Groups albums = members_of(cohort.labels);
  for (Index person = 0; person < std::ssize(albums); ++person) {
    const std::vector<Index>& own = at(albums, person);
    const Index taken = std::min(most_each, std::ssize(own));
    for (Index i = 0; i < taken && std::ssize(photos) < most_photos; ++i)
      photos.push_back(at(own, i * std::ssize(own) / taken));
    owners.resize(photos.size(), person);
  }
  auto model =
      trainer.fit(Selection(cohort.labels, [&](Index label) { return cohort.is_member(label); }), 0, policy);
  const std::vector<Index> enrolled =
      numbers_from(0, std::ranges::lower_bound(owners, cohort.members()) - owners.begin());
  const ImageBatch batch = cohort.samples.select(photos);
  model.enrol(batch.select(enrolled), enrolled, policy);
  Likeness likeness(model.score(batch, policy), owners);
  likeness.shadowed = std::ranges::any_of(enrolled, [&](Index i) { return batch.shadowed(i); });
  return likeness;
}

}  // namespace detail
}  // namespace lineament
