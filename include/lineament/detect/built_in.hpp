// The detector and the five-point locator that the library ships.
#pragma once

#include <lineament/detect/face_detector.hpp>
#include <lineament/serial/embedded.hpp>
#include <lineament/weights/face_detector.hpp>

namespace lineament {

inline const FaceDetector& face_detector() {
  static const auto detector = load_embedded<FaceDetector>(weights::face_detector);
  return detector;
}

inline const Landmarks& five_point_landmarks() { return face_detector().landmarks(); }

}  // namespace lineament
