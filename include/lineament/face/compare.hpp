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

/// Faces that score less are `different`. About 1 in 30 pairs of news photos of one person do.
inline constexpr double different_below = 0.15;

/// It decides as `verify` does in a gallery of one photo. `false_accept` is the share of pairs of two people
/// that may be called the same, from 0.001 to 0.5. Throws `InputError` for another, and as `FaceVector::code`
/// does.
inline Comparison compare(const FaceVector& a, const FaceVector& b,
                          double false_accept = default_false_accept) {
  detail::require(false_accept >= ImpostorModel::least_rate && false_accept <= 0.5,
                  "expected a false-accept rate from ", ImpostorModel::least_rate, " to 0.5, got ",
                  false_accept);
  const EmbeddingTemplate first = a.code();
  const EmbeddingTemplate second = b.code();
  const ComparisonFeatures pair{.appearance = first.shared_appearance(second),
                                .novelty = static_cast<double>(std::min(a.novelty, b.novelty))};
  Comparison result{Sameness::unsure, first.similarity(second),
                    weights::impostor_model.threshold({.people = 1}, pair, false_accept)};
  if (first.is_featureless() || second.is_featureless()) return result;
  // A face in deep shadow or in profile scores low against its own person too.
  const bool clear = static_cast<double>(std::max(a.novelty, b.novelty)) <= ImpostorModel::familiar_novelty;
  if (clear && result.score < different_below) result.answer = Sameness::different;
  if (result.score > result.threshold) result.answer = Sameness::same;
  return result;
}

/// The same, for the dominant face of each photo. Throws `NoPortrait` as `embed` does.
inline Comparison compare(const ImageView& a, const ImageView& b,
                          double false_accept = default_false_accept) {
  return compare(embed(a), embed(b), false_accept);
}

}  // namespace lineament
