// From aligned faces or crops to what a gallery compares: the shipped embedding, and whether it can be
// trusted.
#pragma once

#include <optional>
#include <vector>

#include <lineament/core/linkage.hpp>
#include <lineament/face/framing.hpp>
#include <lineament/gallery/embedding_template.hpp>
#include <lineament/image/batch.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/calibration/impostor_model.hpp>
#include <lineament/face/built_in.hpp>
#include <lineament/face/crops.hpp>
#endif

namespace lineament {

/// In pixels. The embedding has learned from no smaller face.
inline constexpr double least_eye_distance = 8.75;

/// The embedding of each face. Without a framing the images are crops, and the face is first found in each.
/// A face is `poor` if it is small, blurred, in deep shadow or in profile.
LINEAMENT_FUNCTION std::vector<EncodedSample> encode_faces(const ImageBatch& faces,
                                                           const std::optional<Framing>& framing,
                                                           const Execution& policy = {});

#if LINEAMENT_DEFINITIONS
std::vector<EncodedSample> encode_faces(const ImageBatch& faces, const std::optional<Framing>& framing,
                                        const Execution& policy) {
  constexpr double least_clear_eye_distance = 14;
  constexpr double least_sharpness = 0.335;
  std::vector<EncodedSample> encoded(detail::to_size(faces.count()));
  policy.run_blocks(faces.count(), 16, [&](Index first, Index count) {
    ImageBatch portraits = faces.select(detail::numbers_from(first, count));
    if (framing != Framing::loose()) {
      portraits.replace(detail::numbers_from(0, count), make_images(count, policy, [&](Index i) {
                          return framing ? reframed(portraits[i], *framing, Framing::loose())
                                         : portrait_in_crop(portraits[i]);
                        }));
    }
    const std::vector<EmbeddingTemplate> codes =
        templates_of(face_embedding().embed(portraits.views(), policy));
    for (Index i = 0; i < count; ++i) {
      EncodedSample& face = detail::at(encoded, first + i) = {detail::at(codes, i)};
      const double eye_distance = Framing::loose().eyes_in(portraits[i].size()).scale();
      if (face.code.is_featureless()) face.fault = Verdict::featureless;
      if (eye_distance < least_eye_distance) face.fault = Verdict::too_small;
      face.poor = eye_distance < least_clear_eye_distance ||
                  static_cast<double>(face.code.novelty) > ImpostorModel::familiar_novelty ||
                  (!framing && sharpness_of(portraits[i]) < least_sharpness);
    }
  });
  return encoded;
}
#endif

}  // namespace lineament
