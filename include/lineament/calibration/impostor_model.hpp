// The distribution of a stranger's mean cosine to one person's templates. No one threshold fits: samples from
// one sensor, or taken under the same conditions, are all more alike. So the distribution moves with what
// the probe, the person and the rest of the gallery show.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <lineament/core/types.hpp>

namespace lineament {

/// The medians over pairs of templates of different people, which a misfiled sample does not move.
struct ImpostorEvidence {
  Index people = 0;
  double score = 0;
  double appearance = 0;  ///< The median in the space of `ComparisonFeatures::appearance`.

  friend bool operator==(const ImpostorEvidence&, const ImpostorEvidence&) = default;
};

/// One probe against one person.
struct ComparisonFeatures {
  /// The probe's mean cosine to their templates, in a space that shows the conditions more than the person.
  double appearance = 0;

  /// Copies count once.
  Index templates = 1;

  /// The length of the mean of their unit templates, which is near 1 if their samples are much alike.
  double coherence = 1;

  /// The lesser of the probe's and their samples': how unlike all that the embedding learned from both are,
  /// as a z-score. What such images share, it has not learned to ignore.
  double novelty = 0;
};

/// A threshold is a weighted sum of a few terms.
struct ImpostorModel {
  /// A value for each term.
  using Terms = std::array<double, 9>;

  Terms weights{};  ///< One for each term.

  /// The smallest false-accept rate that the weights are fitted for.
  static constexpr double least_rate = 1e-3;

  /// About 19 in 20 ordinary samples are within this.
  static constexpr double familiar_novelty = 0.5;

  /// The terms of the threshold for one comparison.
  static Terms terms(const ImpostorEvidence& gallery, const ComparisonFeatures& pair, double chance) {
    constexpr double one_camera = 0.08;  // about the median score between people at any one camera
    const auto people = static_cast<double>(std::max<Index>(gallery.people, 1));
    const double trust = (people - 1) / (people + 2);  // none with one person, and half with four
    const double level = trust * gallery.score;
    const double shared = std::max(pair.appearance, 0.0);
    return {1,
            shared * shared,
            std::max(pair.novelty - familiar_novelty, 0.0),
            trust,
            std::max(level, 0.0),
            std::max(level - one_camera, 0.0),
            1 / static_cast<double>(pair.templates),
            pair.coherence,
            pair.coherence * quantile(chance)};
  }

  /// The x with a chance of (1 + x^2 / 20)^-10 / 2 beyond it: a tail like that of Student's t.
  static double quantile(double chance) { return std::sqrt(20 * (std::pow(2 * chance, -0.1) - 1)); }

  /// The mean cosine that a stranger passes with at most this chance, which is up to 1/2.
  [[nodiscard]] double threshold(const ImpostorEvidence& gallery, const ComparisonFeatures& pair,
                                 double chance) const {
    return std::inner_product(weights.begin(), weights.end(), terms(gallery, pair, chance).begin(), 0.0);
  }
};

}  // namespace lineament
