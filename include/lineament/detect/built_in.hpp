// The detector and the five-point locator that the library ships.
#pragma once

#include <lineament/core/linkage.hpp>
#include <lineament/detect/face_detector.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/serial/embedded.hpp>
#include <lineament/weights/face_detector.hpp>
#endif

namespace lineament {

/// The shipped detector. It is loaded on first use.
LINEAMENT_FUNCTION const FaceDetector& face_detector();

/// The shipped locator of the four eye corners and the base of the nose.
inline const Landmarks& five_point_landmarks() { return face_detector().landmarks(); }

#if LINEAMENT_DEFINITIONS
const FaceDetector& face_detector() {
  static const auto detector = load_embedded<FaceDetector>(weights::face_detector);
  return detector;
}
#endif

}  // namespace lineament
