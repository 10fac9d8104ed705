// From loose portraits to vectors: landmarks, descriptors, a subspace for each region, and a discriminant.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <lineament/face/region_subspaces.hpp>
#include <lineament/gallery/embedding_template.hpp>

namespace lineament {

/// A column for each face. Vectors have unit length, and compare by the cosine.
struct Embeddings {
  /// Who it is.
  Matrix<float> identity;

  /// How the photo looks: its camera, light and pose, and whatever is worn. Strangers who are alike in this
  /// are more alike in `identity` too.
  Matrix<float> appearance;

  /// As `RegionCodes` has it.
  Vector<float> novelty;
};

/// Each face's embeddings, in 8 bits.
inline std::vector<EmbeddingTemplate> templates_of(const Embeddings& faces) {
  std::vector<EmbeddingTemplate> all(detail::to_size(faces.identity.cols()));
  for (Index j = 0; j < std::ssize(all); ++j) {
    EmbeddingTemplate& own = detail::at(all, j);
    EmbeddingTemplate::identities.round(&faces.identity(0, j), own.identity.data());
    EmbeddingTemplate::appearances.round(&faces.appearance(0, j), own.appearance.data());
    own.novelty = faces.novelty[j];
  }
  return all;
}

/// Turns faces into `Embeddings`. `face_embedding()` is the shipped one.
class FaceEmbedding {
 public:
  /// Of `Embeddings::identity`.
  static constexpr Index identity_length = EmbeddingTemplate::identity_length;
  /// Of `Embeddings::appearance`.
  static constexpr Index appearance_length = EmbeddingTemplate::appearance_length;

  /// Throws `InputError` unless the projections give those lengths.
  FaceEmbedding(RegionSubspaces regions, QuantisedProjection<float> identity,
                QuantisedProjection<float> appearance)
      : regions_(std::move(regions)), identity_(std::move(identity)), appearance_(std::move(appearance)) {
    detail::require(identity_.dimension() == identity_length && appearance_.dimension() == appearance_length,
                    "expected projections to ", identity_length, " and ", appearance_length, " values");
  }

  /// The portraits are in `Framing::loose()`.
  [[nodiscard]] LINEAMENT_FUNCTION Embeddings embed(std::span<const ImageView> portraits,
                                                    const Execution& policy = {}) const;

  void save(Writer& out) const { out.write(regions_, identity_, appearance_); }

  static FaceEmbedding load(Reader& in) {
    return {in.read<RegionSubspaces>(), in.read<QuantisedProjection<float>>(),
            in.read<QuantisedProjection<float>>()};
  }

 private:
  RegionDescriber describer_;
  RegionSubspaces regions_;
  QuantisedProjection<float> identity_;
  QuantisedProjection<float> appearance_;
};

#if LINEAMENT_DEFINITIONS
Embeddings FaceEmbedding::embed(std::span<const ImageView> portraits, const Execution& policy) const {
  const Index count = std::ssize(portraits);
  Embeddings all{Matrix<float>(identity_length, count), Matrix<float>(appearance_length, count),
                 Vector<float>(count)};
  policy.run_blocks(count, 16, [&](Index first, Index length) {
    const RegionCodes codes = regions_.encode(
        policy.collect(length,
                       [&](Index i) { return describer_.describe(detail::at(portraits, first + i)); }),
        policy);
    const auto put = [first](Matrix<float> vectors, Matrix<float>& to) {
      for (Index j = 0; j < vectors.cols(); ++j) kernels::normalise(&vectors(0, j), vectors.rows());
      std::copy_n(vectors.data(), vectors.size(), &to(0, first));
    };
    put(identity_.project(codes.folded, policy), all.identity);
    put(appearance_.project(codes.raw, policy), all.appearance);
    std::copy_n(codes.novelty.data(), length, &all.novelty[first]);
  });
  return all;
}
#endif

}  // namespace lineament
