// The locator of 77 points that the library ships.
#pragma once

#include <lineament/landmarks/dense.hpp>
#include <lineament/serial/embedded.hpp>
#include <lineament/weights/dense_landmarks.hpp>

namespace lineament {

/// `Anatomy` says which point is which.
inline const DenseLandmarks& dense_landmarks() {
  static const auto locator = load_embedded<DenseLandmarks>(weights::dense_landmarks);
  return locator;
}

}  // namespace lineament
