// Finds a person's face in a group photo, by their other photos.
#pragma once

#include <optional>
#include <vector>

#include <lineament/face/encoder.hpp>
#include <lineament/gallery/embedding_matcher.hpp>
#include <lineament/weights/impostor_model.hpp>

namespace lineament::detail {

/// Which of the faces is the person whom the portraits show, if one clearly is. All are in the framing.
class SubjectSearch {
 public:
  SubjectSearch(const ImageBatch& portraits, const Framing& framing, const Execution& policy)
      : framing_(framing) {
    const std::vector<EncodedSample> known = encode_faces(portraits, framing, policy);
    person_.enrol(known, std::vector<Index>(known.size()));
  }

  /// The faces share the usual false-accept rate.
  [[nodiscard]] std::optional<Index> find(const ImageBatch& faces, const Execution& policy) const {
    const std::vector<EncodedSample> encoded = encode_faces(faces, framing_, policy);
    std::optional<Index> found;
    for (Index i = 0; i < faces.count(); ++i) {
      const EncodedSample& face = at(encoded, i);
      const ScoredPerson candidate{0, person_.embeddings()->score(0, face.code)};
      if (face.fault ||
          !person_.passes(candidate, face.code, default_false_accept / static_cast<double>(faces.count())))
        continue;
      if (found) return std::nullopt;
      found = i;
    }
    return found;
  }

 private:
  Framing framing_;
  EmbeddingMatcher person_{weights::impostor_model};
};

}  // namespace lineament::detail
