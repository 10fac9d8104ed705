// The face embedding that the library ships.
#pragma once

#include <lineament/face/embedding.hpp>
#include <lineament/serial/embedded.hpp>
#include <lineament/weights/face_embedding.hpp>

namespace lineament {

inline const FaceEmbedding& face_embedding() {
  static const auto embedding = load_embedded<FaceEmbedding>(weights::face_embedding);
  return embedding;
}

}  // namespace lineament
