// From a crop, however it is cut, to a loose portrait, and how sharp that is.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <lineament/detect/given.hpp>
#include <lineament/face/align.hpp>

namespace lineament {

/// Where no face shows, the crop is taken to be one.
inline Image portrait_in_crop(const ImageView& crop, const Execution& policy = {}) {
  const Index side = shorter_side(crop);
  if (side < least_located_side) return reframed(crop, Framing{}, Framing::loose());

  // Most crops are filled by their face, and then there is no need to search.
  const Similarity middle = Similarity::of(
      centre_of(crop.size()) + Point{0, 0.07 * static_cast<double>(side)}, 0.85 * static_cast<double>(side));
  std::optional<Detection> face = face_detector().verify(crop, {box_of(middle)});
  if (!face || face->score <= 0) face = InCrop{}.detect(crop, policy).front();
  Shape points = std::move(face->points);
  if (points.empty()) {
    points = five_point_landmarks().locate(crop, box_of(middle));
    if (overlap(box_of(Anatomy::of(points).pose()), box_of(middle)) < 0.3)
      points = middle(five_point_landmarks().mean());
  }
  return align(crop, points, Framing::loose());
}

/// Of the middle of a loose portrait: its second differences over 1/20 of the eye distance, as a share of
/// those over 1/10. It falls towards 1/4 with blur, whatever the contrast.
inline double sharpness_of(const ImageView& portrait) {
  constexpr Index side = 28;
  const Similarity middle = Framing::loose().eyes_in(portrait.size()) * Similarity::of({0, 0.5}, side / 20.0);
  const Plane<float> face = grey_at(portrait.crop(visible_part(box_of(middle), portrait)), {side, side});
  const auto roughness = [&](Index step) {
    float sum = 0;
    for (Index y = 2; y < side - 2; ++y) {
      for (Index x = 2; x < side - 2; ++x) {
        sum += std::abs(face(y, x - step) + face(y, x + step) - 2 * face(y, x)) +
               std::abs(face(y - step, x) + face(y + step, x) - 2 * face(y, x));
      }
    }
    return static_cast<double>(sum);
  };
  return roughness(1) / (roughness(2) + 1e-3);
}

}  // namespace lineament
