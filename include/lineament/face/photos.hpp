// From ordinary photos to named faces.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/detect/built_in.hpp>
#include <lineament/face/batch.hpp>

namespace lineament {

/// A photo does not show whose it is.
struct NoPortrait : InputError {
  using InputError::InputError;
};

/// A face in a photo, and who it is.
struct SeenFace {
  Detection place;            ///< Where it is.
  Image aligned;              ///< The face, in the gallery's framing.
  Identification identity{};  ///< The gallery's answer.
};

/// The built-in landmarks are used if the detection has no points. A box too small for them is taken as it
/// is.
LINEAMENT_FUNCTION Image align(const ImageView& photo, const Detection& face, const Framing& framing = {});

/// The same for each of the faces.
LINEAMENT_FUNCTION std::vector<Image> align_each(const ImageView& photo, const std::vector<Detection>& faces,
                                                 const Framing& framing, const Execution& policy = {});

/// The number of the box that has at least twice the area of any other, if there is one.
LINEAMENT_FUNCTION std::optional<std::size_t> dominant_box(const std::vector<Box>& boxes);

/// The face with the `dominant_box`. Throws `NoPortrait` if there is none.
LINEAMENT_FUNCTION Detection dominant(std::vector<Detection> faces);

/// The dominant face of the photo, aligned. Any gallery that takes photos takes the loose framing.
template <Detector Detect = FaceDetector>
Image portrait(const ImageView& photo, const Framing& framing = Framing::loose(),
               const Detect& detector = face_detector(), const Execution& policy = {}) {
  return align(photo, dominant(detector.detect(photo, policy)), framing);
}

/// How the gallery's faces were aligned. It is an error if they were not.
template <class Gallery>
const Framing& framing_of(const Gallery& gallery) {
  detail::require(
      gallery.quality().framing.has_value(),
      "the model was trained on crops, whose framing is unknown, so it cannot take photos: give it crops "
      "framed as in training, or train it on photos");
  return *gallery.quality().framing;
}

namespace detail {

struct SeenFaces {
  std::vector<SeenFace> faces;
  /// One for each face if the gallery judges by embeddings alone, and otherwise none.
  std::vector<EncodedSample> encoded{};
};

/// Detect, align and encode, and then score and decide.
template <class Gallery, Detector Detect>
SeenFaces see_faces(const Gallery& gallery, const ImageView& photo, const Detect& detector, Top top,
                    const Execution& policy) {
  const Framing& framing = framing_of(gallery);
  std::vector<Detection> places = detector.detect(photo, policy);
  std::vector<Image> aligned = align_each(photo, places, framing, policy);
  const FaceBatch encoded = gallery.quality().prepare(FaceBatch::of(aligned), policy);
  std::vector<Identification> identities = gallery.identify(encoded, top, policy);

  SeenFaces seen;
  for (std::size_t i = 0; i < places.size(); ++i) {
    seen.faces.push_back({std::move(places[i]), std::move(aligned[i]), std::move(identities[i])});
    if (gallery.quality().encoder.suffices)
      seen.encoded.push_back(std::span<const EncodedSample>(encoded)[i]);
  }
  return seen;
}

}  // namespace detail

/// Every face in the photo, and who it is. Throws `InputError` if the gallery was trained on crops.
template <class Gallery, Detector Detect = FaceDetector>
std::vector<SeenFace> identify_faces(const Gallery& gallery, const ImageView& photo,
                                     const Detect& detector = face_detector(), Top top = {},
                                     const Execution& policy = {}) {
  return detail::see_faces(gallery, photo, detector, top, policy).faces;
}

#if LINEAMENT_DEFINITIONS
Detection dominant(std::vector<Detection> faces) {
  detail::require<NoPortrait>(!faces.empty(), "no face was found");
  std::vector<Box> boxes;
  for (const Detection& face : faces) boxes.push_back(face.box);
  const std::optional<std::size_t> largest = dominant_box(boxes);
  detail::require<NoPortrait>(largest.has_value(), "it shows ", faces.size(),
                              " faces, and none is clearly the largest: choose one, or cut the photo to it");
  return std::move(faces[*largest]);
}

Image align(const ImageView& photo, const Detection& face, const Framing& framing) {
  if (!face.points.empty()) return align(photo, face.points, framing);
  if (std::min(face.box.width, face.box.height) < least_located_side)
    return evenly_lit(to_grey(photo.crop(face.box)));
  return align(photo, five_point_landmarks().locate(photo, face.box), framing);
}

std::optional<std::size_t> dominant_box(const std::vector<Box>& boxes) {
  const auto largest = std::max_element(boxes.begin(), boxes.end(),
                                        [](const Box& a, const Box& b) { return a.area() < b.area(); });
  const auto rivals = [&](const Box& other) {
    return &other != &*largest && 2 * other.area() > largest->area();
  };
  if (boxes.empty() || std::any_of(boxes.begin(), boxes.end(), rivals)) return std::nullopt;
  return static_cast<std::size_t>(largest - boxes.begin());
}

std::vector<Image> align_each(const ImageView& photo, const std::vector<Detection>& faces,
                              const Framing& framing, const Execution& policy) {
  return make_images(std::ssize(faces), policy,
                     [&](Index i) { return align(photo, detail::at(faces, i), framing); });
}
#endif

}  // namespace lineament
