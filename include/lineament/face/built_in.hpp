// The face embedding that the library ships.
#pragma once

#include <lineament/core/linkage.hpp>
#include <lineament/face/embedding.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/serial/embedded.hpp>
#include <lineament/weights/face_embedding.hpp>
#endif

namespace lineament {

/// The shipped embedding. It is loaded on first use.
LINEAMENT_FUNCTION const FaceEmbedding& face_embedding();

#if LINEAMENT_DEFINITIONS
const FaceEmbedding& face_embedding() {
  static const auto embedding = load_embedded<FaceEmbedding>(weights::face_embedding);
  return embedding;
}
#endif

}  // namespace lineament
