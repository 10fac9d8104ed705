// The distribution of a stranger's mean cosine to one person's templates. No one threshold fits: photos from
// one camera, or of people in one style of glasses, are all more alike. So the distribution moves with what
// the probe, the person and the rest of the gallery show.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <lineament/core/types.hpp>

namespace lineament {

/// Of pairs of templates of different people. Medians keep a misfiled photo from mattering.
struct ImpostorEvidence {
  Index people = 0;
  double score = 0;
  double spread = 0;  // the median deviation from that score
  double appearance = 0;

  friend bool operator==(const ImpostorEvidence&, const ImpostorEvidence&) = default;
};

/// One probe against one person.
struct Encounter {
  /// The probe's mean cosine to their templates, in a space that shows the conditions more than the person.
  double appearance = 0;

  Index templates = 1;

  /// The length of the mean of their unit templates, which is near 1 if their photos are much alike.
  double coherence = 1;
};

/// threshold = centre + spread x the quantile of a fixed tail. Both are weighted sums of a few terms.
struct ImpostorModel {
  std::array<double, 7> centre{};
  std::array<double, 4> spread{};

  /// The smallest false-accept rate that the fit is checked at.
  static constexpr double least_rate = 1e-3;

  static std::array<double, 7> centre_terms(const ImpostorEvidence& gallery, const Encounter& pair) {
    const double shared = std::max(pair.appearance, 0.0);
    return {1,
            pair.appearance,
            shared * shared,
            trust(gallery) * gallery.score,
            trust(gallery) * gallery.appearance,
            1 / static_cast<double>(pair.templates),
            pair.coherence};
  }

  static std::array<double, 4> spread_terms(const ImpostorEvidence& gallery, const Encounter& pair) {
    return {1, pair.coherence, trust(gallery) * gallery.spread, trust(gallery)};
  }

  /// The x with a chance of (1 + x^2 / 20)^-10 / 2 beyond it: a tail like that of Student's t.
  static double quantile(double chance) { return std::sqrt(20 * (std::pow(2 * chance, -0.1) - 1)); }

  /// The mean cosine that a stranger passes with this chance, which is at most 1/2.
  [[nodiscard]] double threshold(const ImpostorEvidence& gallery, const Encounter& pair,
                                 double chance) const {
    const auto weighted = [](const auto& weights, const auto& terms) {
      return std::inner_product(weights.begin(), weights.end(), terms.begin(), 0.0);
    };
    return weighted(centre, centre_terms(gallery, pair)) +
           weighted(spread, spread_terms(gallery, pair)) * quantile(chance);
  }

 private:
  /// How far the evidence is believed: not at all with one person, half with four, and then ever more.
  static double trust(const ImpostorEvidence& gallery) {
    const auto people = static_cast<double>(std::max<Index>(gallery.people, 1));
    return (people - 1) / (people + 2);
  }
};

}  // namespace lineament
