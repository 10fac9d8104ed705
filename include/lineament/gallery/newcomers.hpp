// Calibration speaks for the cameras of training. Photos that are enrolled later may come from another, whose
// look they share with all of its strangers. That shrinks every gap to a perfect score alike, and so shows in
// how close the newcomer's own photos are.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/calibration.hpp>

namespace lineament::detail {

template <class Batch>
void require_enrollable(const Batch& samples, Index i, std::string_view name,
                        const Calibration& calibration) {
  require(!samples.blank(i) && !samples.noise(i), "cannot enrol sample ", i + 1, " of \"", name,
          "\": it is one flat tone, or noise");
  require(samples.side(i) >= calibration.least_side(), "cannot enrol sample ", i + 1, " of \"", name,
          "\": small strangers would match a photo of ", samples.side(i),
          " pixels a side; use one of at least ", calibration.least_side(), " pixels");
}

/// What the person must score once these photos are enrolled. It is for matchers like the cosine, and a
/// shipped reference has an allowance of its own. The constants are on the scale of the tails.
template <class Model>
std::optional<double> floor_for(const Model& model, const Calibration& calibration, Index person,
                                const ImageBatch& photos, const Execution& policy) {
  constexpr double leeway =
      0.65;  // a match may have about twice the gap that the photos have among themselves
  constexpr double steady = 2.2;     // what is assumed of a lone photo
  constexpr double steadiest = 2.6;  // closer photos are near copies, which say no more
  const ScoreScale scale = calibration.tails().scale;
  if (!calibration.can_name() || scale.perfect != 1 || calibration.evidence().reference) return std::nullopt;

  const auto mean_against = [&](const Model& holder, Index owner, Index first) {
    const Index count = std::min<Index>(photos.count() - first, 16);
    const auto scores = holder.score(photos.select(numbers_from(first, count)), policy);
    double sum = 0;
    for (Index j = 0; j < count; ++j) sum += scale.stretch(static_cast<double>(scores(owner, j)));
    return sum / static_cast<double>(count);
  };
  double closeness = steady;
  if (photos.count() > 1) {
    Model trial = model;
    trial.enrol(photos.select({0}), std::vector{model.people()}, policy);
    closeness = mean_against(trial, model.people(), 1);
  }
  if (person < model.people()) closeness = std::max(closeness, mean_against(model, person, 0));
  return scale.restore(std::min(closeness, steadiest) - leeway);
}

}  // namespace lineament::detail
