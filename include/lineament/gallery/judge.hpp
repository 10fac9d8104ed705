// Decides whether a score is enough to name somebody.
#pragma once

#include <concepts>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/calibration.hpp>
#include <lineament/gallery/results.hpp>

namespace lineament::detail {

/// That a probe shows this person.
struct Claim {
  Index person;
  double score;
  Thresholds bars;
  Verdict verdict = Verdict::stranger;
};

/// Calibration speaks only for photos like those of training. Two that share a dim light or a flat contrast
/// can pass on that alone, so a match stands only if the probe's setting, without the face, does not pass.
template <class Model>
void cross_examine(const Model& model, const ImageBatch& probes, std::vector<Claim>& claims,
                   const Execution& policy) {
  std::vector<Index> examined;
  std::vector<Setting> settings;
  for (Index j = 0; j < probes.count(); ++j) {
    if (at(claims, j).verdict != Verdict::match) continue;
    const Plane<float> thumbnail = thumbnail_of(probes[j]);
    if (is_noise(thumbnail)) {
      at(claims, j).verdict = Verdict::featureless;
      continue;
    }
    if (at(claims, j).score <= at(claims, j).bars[Condition::shadowed] && is_shadowed(thumbnail)) {
      at(claims, j).verdict = Verdict::stranger;
      continue;
    }
    settings.push_back(setting_of(thumbnail, probes[j].size()));
    examined.push_back(j);
  }
  if (examined.empty()) return;
  const auto scores = model.score_settings(settings, policy);
  for (Index i = 0; i < scores.cols(); ++i) {
    Claim& claim = at(claims, at(examined, i));
    const double bar = claim.bars.for_side(probes.side(at(examined, i)));
    if (static_cast<double>(scores(claim.person, i)) > bar) claim.verdict = Verdict::inconclusive;
  }
}

/// Gives a verdict to the claim about each probe.
template <class Model, class Batch>
void judge(const Model& model, const Calibration& calibration, const Batch& probes,
           std::vector<Claim>& claims, const Execution& policy) {
  for (Index j = 0; j < probes.count(); ++j) {
    Claim& claim = at(claims, j);
    if (probes.blank(j)) {
      claim.verdict = Verdict::featureless;
    } else if (probes.side(j) < least_sides[conditions.back()]) {
      claim.verdict = Verdict::too_small;
    } else if (!calibration.can_name()) {
      claim.verdict = Verdict::uncalibrated;
    } else if (claim.score > claim.bars.for_side(probes.side(j))) {
      claim.verdict = Verdict::match;
    }
  }
  if constexpr (std::same_as<Batch, ImageBatch>) cross_examine(model, probes, claims, policy);
}

}  // namespace lineament::detail
