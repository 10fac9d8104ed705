// Cuts a face out of a photo by its landmarks.
#pragma once

#include <lineament/detect/anatomy.hpp>
#include <lineament/image/portrait.hpp>

namespace lineament {

/// From 5, 68 or 77 points.
inline Image align(const ImageView& photo, const Shape& points, const Framing& framing = {}) {
  return framed(photo, Anatomy::of(points).eyes(), framing);
}

}  // namespace lineament
