// Whether two faces are of one person, with no gallery.
#pragma once

#include <algorithm>
#include <string_view>

#include <lineament/calibration/evidence.hpp>
#include <lineament/face/embed.hpp>
#include <lineament/face/vector.hpp>
#include <lineament/image/view.hpp>
#include <lineament/weights/impostor_model.hpp>

namespace lineament {

/// What two faces show.
enum class Sameness { same, different, unsure };

/// "same", "different" or "unsure".
constexpr std::string_view describe(Sameness answer) {
  if (answer == Sameness::unsure) return "unsure";
  return answer == Sameness::same ? "same" : "different";
}

/// The answer of `compare`.
struct Comparison {
  Sameness answer = Sameness::unsure;  ///< Whether they are of one person.
  double score = 0;                    ///< The cosine between them.
  double threshold = 0;  ///< What the score had to pass for `same`. It is higher for photos that look alike.

  /// Whether the answer is `same`.
  explicit operator bool() const { return answer == Sameness::same; }
};

namespace detail {

/// About 1 in 25 pairs of news photos of one person score less.
inline constexpr double different_below = 0.15;

/// As `verify` decides, in a gallery of one photo.
inline Comparison compare_codes(const EmbeddingTemplate& a, const EmbeddingTemplate& b, double false_accept) {
  const ComparisonFeatures pair{.appearance = a.shared_appearance(b),
                                .novelty = static_cast<double>(std::min(a.novelty, b.novelty))};
  Comparison result{Sameness::unsure, a.similarity(b),
                    weights::impostor_model.threshold({.people = 1}, pair, false_accept)};
  if (a.is_featureless() || b.is_featureless()) return result;
  if (result.score > result.threshold) {
    result.answer = Sameness::same;
  } else if (result.score < different_below &&
             static_cast<double>(std::max(a.novelty, b.novelty)) <= ImpostorModel::familiar_novelty) {
    result.answer = Sameness::different;  // a face in deep shadow scores low against its own person too
  }
  return result;
}

}  // namespace detail

/// `false_accept` is the share of pairs of two people that may be called the same, from 0.001 to 0.5. Throws
/// `InputError` for another, and as `FaceVector::code` does.
inline Comparison compare(const FaceVector& a, const FaceVector& b,
                          double false_accept = default_false_accept) {
  detail::require(false_accept >= ImpostorModel::least_rate && false_accept <= 0.5,
                  "expected a false-accept rate from ", ImpostorModel::least_rate, " to 0.5, got ",
                  false_accept);
  return detail::compare_codes(a.code(), b.code(), false_accept);
}

/// The same, for the dominant face of each photo. Throws `NoPortrait` as `embed` does.
inline Comparison compare(const ImageView& a, const ImageView& b,
                          double false_accept = default_false_accept) {
  return compare(embed(a), embed(b), false_accept);
}

}  // namespace lineament
