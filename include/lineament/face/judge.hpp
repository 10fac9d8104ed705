// Verdicts on faces for a fitted method, by the calibration's threshold for the state that each face is in.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/linkage.hpp>
#include <lineament/gallery/decision.hpp>
#include <lineament/image/batch.hpp>

namespace lineament::detail {

inline std::optional<Verdict> fault_of(const ImageView& face) {
  if (is_blank(face)) return Verdict::featureless;
  if (shorter_side(face) < least_sides[conditions.back()]) return Verdict::too_small;
  return std::nullopt;
}

/// By the probe's shorter side. One between two calibrated sizes must pass for both.
inline double threshold_for(const Query& query, Index person, Index side) {
  const Condition below = size_condition(side);
  const bool between = side > least_sides[below] && below > Condition::side_20;
  const auto number = static_cast<Index>(below);
  return std::max(query.threshold(person, number), query.threshold(person, between ? number - 1 : number));
}

template <class Scalar>
using ScoreControls = FunctionRef<Matrix<Scalar>(std::span<const ControlImage>)>;

/// Calibration speaks only for photos like those of training. Two that share a dim light or a flat contrast
/// can pass on that alone, so a match stands only if the probe's control image does not pass too.
template <class Scalar>
std::vector<Decision> judge_faces(const ImageBatch& probes, std::vector<TopK> candidates, const Query& query,
                                  ScoreControls<Scalar> score_controls) {
  std::vector<Decision> decisions(candidates.size());
  std::vector<Index> matches;
  std::vector<ControlImage> controls;
  for (Index j = 0; j < probes.count(); ++j) {
    const auto threshold_of = [&](Index person) {
      return threshold_for(query, person, shorter_side(probes[j]));
    };
    Decision& decision = at(decisions, j) =
        decide(std::move(at(candidates, j)), fault_of(probes[j]), threshold_of);
    if (decision.verdict != Verdict::match) continue;
    const auto [person, score] = decision.candidates.front();
    const Plane<float> thumbnail = thumbnail_of(probes[j]);
    if (is_noise(thumbnail)) {
      decision.verdict = Verdict::featureless;
    } else if (score <= query.threshold(person, static_cast<Index>(Condition::shadowed)) &&
               is_shadowed(thumbnail)) {
      decision.verdict = Verdict::stranger;
    } else {
      controls.push_back(control_image_of(thumbnail, probes[j].size()));
      matches.push_back(j);
    }
  }
  if (matches.empty()) return decisions;

  const Matrix<Scalar> scores = score_controls(controls);
  for (Index i = 0; i < scores.cols(); ++i) {
    Decision& decision = at(decisions, at(matches, i));
    if (static_cast<double>(scores(decision.candidates.front().person, i)) > decision.thresholds[0])
      decision.verdict = Verdict::inconclusive;
  }
  return decisions;
}

LINEAMENT_INSTANCE(std::vector<Decision> judge_faces(const ImageBatch&, std::vector<TopK>, const Query&,
                                                     ScoreControls<float>));

}  // namespace lineament::detail
