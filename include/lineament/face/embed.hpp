// From a photo to its faces' vectors, with no gallery.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/face/encoder.hpp>
#include <lineament/face/photos.hpp>
#include <lineament/gallery/embedding_store.hpp>

namespace lineament {

/// A face in a photo, and its vector.
struct EmbeddedFace {
  Detection place;                     ///< Where it is.
  std::optional<FaceVector> vector{};  ///< Empty if it has a fault.
  std::optional<Verdict>
      fault{};  ///< Set if it is too small or featureless. Strangers like that have nearly one vector.
};

namespace detail {

/// Without a framing the images are crops.
LINEAMENT_FUNCTION std::vector<EmbeddedFace> embed_each(std::vector<Detection> places,
                                                        const ImageBatch& faces,
                                                        const std::optional<Framing>& framing,
                                                        const Execution& policy);

}  // namespace detail

/// These faces of the photo, such as those that a detector has found.
LINEAMENT_FUNCTION std::vector<EmbeddedFace> embed_faces(const ImageView& photo,
                                                         std::vector<Detection> places,
                                                         const Execution& policy = {});

/// Every face in the photo.
template <Detector Detect = FaceDetector>
std::vector<EmbeddedFace> embed_faces(const ImageView& photo, const Detect& detector = face_detector(),
                                      const Execution& policy = {}) {
  return embed_faces(photo, detector.detect(photo, policy), policy);
}

/// For an image that is already cut to a face, in any way.
inline EmbeddedFace embed_crop(const ImageView& crop) {
  return detail::embed_each({{bounds_of(crop)}}, ImageBatch(crop), std::nullopt, {}).front();
}

/// The face's vector. Throws `NoPortrait` if it has a fault.
inline FaceVector vector_of(EmbeddedFace face) {
  if (!face.vector)
    detail::fail<NoPortrait>("the face is ", describe(face.fault.value_or(Verdict::featureless)));
  return *std::move(face.vector);
}

/// The vector of the photo's dominant face. Throws `NoPortrait` if there is none, or if it has a fault.
template <Detector Detect = FaceDetector>
FaceVector embed(const ImageView& photo, const Detect& detector = face_detector(),
                 const Execution& policy = {}) {
  return vector_of(embed_faces(photo, std::vector{dominant(detector.detect(photo, policy))}, policy).front());
}

/// The vectors that a gallery of the default method holds for the person, in the order of their `sources`.
/// Throws `InputError` for another method, or if nobody has the name.
template <class Gallery>
std::vector<FaceVector> vectors_of(const Gallery& gallery, std::string_view name) {
  const EmbeddingStore* const store = gallery.model().embeddings();
  detail::require(store != nullptr, "this model holds no face vectors: train one with the default method");
  std::vector<FaceVector> vectors;
  for (const EmbeddingTemplate& code : store->templates_of(gallery.number_of(name)))
    vectors.push_back(FaceVector::of(code));
  return vectors;
}

#if LINEAMENT_DEFINITIONS
std::vector<EmbeddedFace> detail::embed_each(std::vector<Detection> places, const ImageBatch& faces,
                                             const std::optional<Framing>& framing, const Execution& policy) {
  std::vector<EmbeddedFace> embedded;
  for (const EncodedSample& face : encode_faces(faces, framing, policy)) {
    embedded.push_back({std::move(places[embedded.size()]), std::nullopt, face.fault});
    if (!face.fault) embedded.back().vector = FaceVector::of(face.code);
  }
  return embedded;
}

std::vector<EmbeddedFace> embed_faces(const ImageView& photo, std::vector<Detection> places,
                                      const Execution& policy) {
  const std::vector<Image> portraits = align_each(photo, places, Framing::loose(), policy);
  return detail::embed_each(std::move(places), ImageBatch(portraits), Framing::loose(), policy);
}
#endif

}  // namespace lineament
