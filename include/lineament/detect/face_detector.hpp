// The whole detector. Windows propose, landmarks straighten each proposal, and a second cascade judges the
// rectified face, which is a much narrower thing than a face in a window (Chen et al. 2014).
#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/detect/window_detector.hpp>
#include <lineament/landmarks/locator.hpp>

namespace lineament {
namespace detail {

/// A proposal once the landmarks have been found in it.
class RectifiedFace {
 public:
  static constexpr Index window = 20;

  RectifiedFace(const ImageView& image, Box box, const Landmarks& landmarks)
      : face_(ChannelsAtPoints::cut(image, pose_of(box))),
        points_(landmarks.locate(face_, pose_of(box))),
        pose_(landmarks.pose(points_)),
        held_(overlap(box_of(pose_), box) > 0.35 && std::abs(pose_.angle()) < 0.7) {}

  [[nodiscard]] const Shape& points() const { return points_; }
  [[nodiscard]] const Similarity& pose() const { return pose_; }

  /// Whether the points stayed in the box, and within 40 degrees of upright.
  [[nodiscard]] bool held() const { return held_; }

  /// The channels of the face, with 32 pixels across its box.
  [[nodiscard]] Vector<std::int8_t> cells(bool mirrored) const {
    constexpr Index margin = 2;
    constexpr Index side = 2 * (window + 2 * margin);
    Plane<float> view = face_.view(pose_ * Similarity::of({}, 1.0 / 32), {side, side});
    for (Index y = 0; mirrored && y < side; ++y) std::reverse(&view(y, 0), &view(y, 0) + side);
    return Channels(view).window(margin, margin, window);
  }

 private:
  Cutout face_;
  Shape points_;
  Similarity pose_;
  bool held_;
};

}  // namespace detail

/// A `Detector` that also gives five points for each face.
class FaceDetector {
 public:
  /// score = (the window's score + the verifier's sums, as seen and mirrored - the threshold) / `unit`.
  FaceDetector(WindowDetector windows, Landmarks landmarks, Cascade verifier, double threshold)
      : windows_(std::move(windows)),
        landmarks_(std::move(landmarks)),
        verifier_(std::move(verifier)),
        threshold_(threshold) {
    detail::require(verifier_.side() == detail::RectifiedFace::window, "expected a verifier of ",
                    detail::RectifiedFace::window, " cells a side, got ", verifier_.side());
  }

  static constexpr double unit = 1000;  ///< The sum that makes a score of 1.

  /// The first step alone.
  [[nodiscard]] const WindowDetector& windows() const { return windows_; }
  /// The locator that it rectifies faces with.
  [[nodiscard]] const Landmarks& landmarks() const { return landmarks_; }

  /// The same detector, for other sizes of face.
  [[nodiscard]] FaceDetector searching(Search search) const {
    FaceDetector changed = *this;
    changed.search_ = search;
    return changed;
  }

  /// Faces with their points. Scores are above 0.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Detection> detect(const ImageView& image,
                                                                 const Execution& policy = {}) const;

  /// As `detect`, with the doubtful ones too.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Detection> possible_faces(const ImageView& image,
                                                                         Search search,
                                                                         const Execution& policy = {}) const;

  void save(Writer& out) const { out.write(windows_, landmarks_, verifier_, threshold_); }

  LINEAMENT_FUNCTION static FaceDetector load(Reader& in);

  /// The face in a proposed box, if the verifier finds one. The proposal's score adds to its own.
  [[nodiscard]] LINEAMENT_FUNCTION std::optional<Detection> verify(const ImageView& image,
                                                                   const Detection& candidate) const;

 private:
  WindowDetector windows_;
  Landmarks landmarks_;
  Cascade verifier_;
  double threshold_;
  Search search_;
};

#if LINEAMENT_DEFINITIONS
std::vector<Detection> FaceDetector::detect(const ImageView& image, const Execution& policy) const {
  std::vector<Detection> faces = possible_faces(image, search_, policy);
  std::erase_if(faces, [](const Detection& face) { return face.score <= 0; });
  return faces;
}

std::vector<Detection> FaceDetector::possible_faces(const ImageView& image, Search search,
                                                    const Execution& policy) const {
  const std::vector<Detection> candidates = windows_.candidates(image, search, policy);
  std::vector<Detection> faces;
  for (auto& face : policy.collect(std::ssize(candidates),
                                   [&](Index i) { return verify(image, detail::at(candidates, i)); })) {
    if (face) faces.push_back(*std::move(face));
  }
  return suppress(std::move(faces), same_face);
}

std::optional<Detection> FaceDetector::verify(const ImageView& image, const Detection& candidate) const {
  const detail::RectifiedFace face(image, candidate.box, landmarks_);
  const Box box = intersection(box_of(face.pose()), bounds_of(image));
  if (!face.held() || box.area() == 0) return std::nullopt;
  double total = candidate.score - threshold_;
  for (const bool mirrored : {false, true}) {
    const std::optional<int> sum = verifier_.sum(face.cells(mirrored));
    if (!sum) return std::nullopt;
    total += *sum;
  }
  return Detection{box, total / unit, face.points()};
}

FaceDetector FaceDetector::load(Reader& in) {
  return {in.read<WindowDetector>(), in.read<Landmarks>(), in.read<Cascade>(), in.read<double>()};
}
#endif

}  // namespace lineament
