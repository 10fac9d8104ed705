// Calibration for a gallery that is too small to calibrate itself.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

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

namespace detail {

/// Photos from one camera and room are more alike than those of the reference, strangers' too.
struct Likeness {
  std::vector<double> between;
  std::vector<double> within;

  /// `scores` has a row and a column for each photo.
  template <class Scalar>
  Likeness(const Matrix<Scalar>& scores, Labels labels) {
    const ScoreScale scale{1};
    for (Index j = 0; j < scores.cols(); ++j) {
      double own = std::numeric_limits<double>::lowest();
      for (Index i = 0; i < scores.rows(); ++i) {
        const double score = scale.stretch(static_cast<double>(scores(i, j)));
        if (at(labels, i) != at(labels, j)) between.push_back(score);
        if (at(labels, i) == at(labels, j) && i != j) own = std::max(own, score);
      }
      if (own > std::numeric_limits<double>::lowest()) within.push_back(own);
    }
    std::sort(between.begin(), between.end());
    std::sort(within.begin(), within.end());
  }

  [[nodiscard]] double median_between() const { return between.at(between.size() / 2); }
  [[nodiscard]] double upper_quartile_within() const { return within.at(within.size() * 3 / 4); }

  /// The reference's tails, raised by as much as the gallery's own photos suggest. What they cannot show,
  /// as with one photo or with one added later, gets the whole allowance.
  [[nodiscard]] std::vector<TailFor> tails_from(const Reference& reference) const {
    constexpr double allowance = 0.6;
    double rise =
        within.empty()
            ? allowance
            : std::clamp(0.25 * (upper_quartile_within() - reference.upper_quartile_within), 0.0, allowance);
    if (!between.empty()) rise = std::max(rise, 1.4 * (median_between() - reference.median_between));
    std::vector<TailFor> tails;
    for (const Condition condition : conditions) {
      const Eigen::Map<const Vector<double>> ladder(reference.ladders[condition].data(), Tail::rungs);
      tails.push_back({condition, false, Tail(ladder.array() + rise, 1)});
      tails.push_back({condition, true, Tail(ladder.array() + std::max(rise, allowance), 1)});
    }
    return tails;
  }
};

/// Among some of the photos of the cohort's members, each enrolled as a person of its own.
template <class Trainer>
Likeness likeness_of(const Trainer& trainer, const Cohort<ImageBatch>& cohort, const Execution& policy) {
  constexpr Index most_each = 10;
  std::vector<Index> photos;
  std::vector<Index> owners;
  for (Index person = 0; person < cohort.members(); ++person) {
    const Selection own(cohort.labels, [&](Index label) { return label == person; });
    const Index taken = std::min(most_each, std::ssize(own.samples));
    for (Index i = 0; i < taken; ++i) photos.push_back(at(own.samples, i * std::ssize(own.samples) / taken));
    owners.resize(photos.size(), person);
  }
  auto model =
      trainer.fit(Selection(cohort.labels, [&](Index label) { return cohort.is_member(label); }), 0, policy);
  const ImageBatch batch = cohort.samples.select(photos);
  model.enrol(batch, numbers_from(0, batch.count()), policy);
  return {model.score(batch, policy), owners};
}

}  // namespace detail
}  // namespace lineament
