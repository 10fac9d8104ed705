// The locator of 77 points that the library ships.
#pragma once

#include <lineament/core/linkage.hpp>
#include <lineament/landmarks/dense.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/serial/embedded.hpp>
#include <lineament/weights/dense_landmarks.hpp>
#endif

namespace lineament {

/// `Anatomy` says which point is which.
LINEAMENT_FUNCTION const DenseLandmarks& dense_landmarks();

#if LINEAMENT_DEFINITIONS
const DenseLandmarks& dense_landmarks() {
  static const auto locator = load_embedded<DenseLandmarks>(weights::dense_landmarks);
  return locator;
}
#endif

}  // namespace lineament
