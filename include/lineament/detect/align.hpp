// Cuts a face out of a photo, with its eyes at fixed places.
#pragma once

#include <algorithm>
#include <cmath>

#include <lineament/detect/anatomy.hpp>
#include <lineament/image/cutout.hpp>
#include <lineament/image/framing.hpp>
#include <lineament/image/smooth.hpp>

namespace lineament {

/// Each pixel over the mean light around it, which takes out the exposure and a light that falls off to one
/// side.
inline Image evenly_lit(const Plane<float>& face) {
  constexpr float least_light = 0.02F;
  const Size coarse{std::min<Index>(face.cols(), 12), std::min<Index>(face.rows(), 18)};
  const Plane<float> light = Resize{face.cols(), face.rows()}.filter(
      Smooth{static_cast<double>(coarse.width) / 4}.filter(resampled(face, coarse)));
  return to_image<float>(face.array() / (2 * (light.array() + least_light)));
}

/// From 5 or 68 points.
inline Image align(const ImageView& photo, const Shape& points, const Framing& framing = {}) {
  framing.require_valid();
  const Similarity eyes = Anatomy::of(points).eyes();
  detail::require(eyes.scale() >= 1 && eyes.scale() + eyes.origin.length() <= 4 * max_image_side,
                  "expected eyes near the image and at least a pixel apart, got ", eyes.scale());
  const Size size = framing.size_at(std::lround(eyes.scale() / framing.eye_distance));
  const double pixel = 1 / (framing.eye_distance * static_cast<double>(size.width));  // in eye distances
  const Similarity place =
      eyes *
      Similarity::of({0, pixel * (0.5 - framing.eye_height) * static_cast<double>(size.height)}, pixel);
  const Cutout cutout(photo, box_of(place * Similarity::of({}, 2 * centre_of(size).length() + 2)),
                      1.25 / place.scale());
  return evenly_lit(cutout.view(place, size));
}

}  // namespace lineament
