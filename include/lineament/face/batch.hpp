// Faces on their way to a gallery.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <lineament/face/align.hpp>
#include <lineament/face/vector.hpp>
#include <lineament/gallery/embedding_template.hpp>
#include <lineament/image/batch.hpp>

namespace lineament {

/// How a model wants its faces encoded. By default, not at all.
struct FaceEncoder {
  /// As `encode_faces`.
  std::vector<EncodedSample> (*encode)(const ImageBatch&, const std::optional<Framing>&,
                                       const Execution&) = nullptr;
  /// Whether the model needs nothing else of a face, so that it takes a `FaceVector` too.
  bool suffices = false;

  friend bool operator==(const FaceEncoder&, const FaceEncoder&) = default;
};

/// Views of faces, or their embeddings, or both.
class FaceBatch {
 public:
  /// Whether the type is a single sample.
  template <class Samples>
  static constexpr bool is_one =
      std::convertible_to<const Samples&, ImageView> || std::same_as<Samples, FaceVector>;

  /// With no face.
  FaceBatch() = default;
  /// With the framing that the faces are said to have, if any.
  explicit FaceBatch(ImageBatch images, std::optional<Framing> framing = {})
      : images_(std::move(images)), framing_(framing) {}

  /// With no images.
  explicit FaceBatch(std::vector<EncodedSample> encoded) : encoded_(std::move(encoded)) {}

  /// Of whatever callers pass as samples.
  template <class Samples>
  static FaceBatch of(const Samples& samples) {
    if constexpr (std::same_as<Samples, FaceBatch>) {
      return samples;
    } else if constexpr (std::same_as<Samples, FaceVector>) {
      return of_vectors({&samples, 1});
    } else if constexpr (std::convertible_to<const Samples&, std::span<const FaceVector>>) {
      return of_vectors(samples);
    } else {
      constexpr bool fits = is_one<Samples> || ImageRange<Samples>;
      static_assert(fits,
                    "lineament: this pipeline takes images: pass an Image or ImageView, or a range of them");
      if constexpr (fits) return FaceBatch(ImageBatch(samples));
      return {};
    }
  }

  /// Of the samples of a `Labelled`.
  template <class People>
  static FaceBatch of_labelled(const People& people) {
    FaceBatch faces = of(people.samples);
    if constexpr (requires { people.framing; }) faces.framing_ = people.framing;
    return faces;
  }

  /// How many faces there are.
  [[nodiscard]] Index count() const { return has_images() ? images_.count() : std::ssize(encoded_); }
  /// Otherwise it has only embeddings.
  [[nodiscard]] bool has_images() const { return images_.count() > 0 || encoded_.empty(); }
  /// How many to score together.
  [[nodiscard]] Index block_size() const { return std::clamp<Index>(count() / 128 * 16, 16, 64); }
  /// The images.
  [[nodiscard]] const ImageBatch& samples() const { return images_; }
  /// What they are said to have.
  [[nodiscard]] const std::optional<Framing>& framing() const { return framing_; }
  /// Equal for equal faces. Where the embedding is all that counts, it is equal for a face and its vector
  /// too.
  [[nodiscard]] std::uint64_t fingerprint(Index i) const {
    return !has_images() || (prepared_by_ && prepared_by_->suffices) ? detail::at(encoded_, i).code.key()
                                                                     : fingerprint_of(images_[i]);
  }

  /// The embeddings, which are all that an `EmbeddingMatcher` takes of a batch.
  operator std::span<const EncodedSample>() const { return encoded_; }  // NOLINT(google-explicit-constructor)

  /// Adds the strangers of a training set at the end.
  void append(const FaceBatch& more) {
    detail::require(has_images() && more.has_images(), "expected images to train on, got face vectors");
    detail::require(
        more.framing_ == framing_,
        "expected the strangers to be framed as the people are: both as crops, or both as portraits");
    images_.append(more.images_);
    prepared_by_.reset();
  }

  /// The faces with these numbers.
  [[nodiscard]] LINEAMENT_FUNCTION FaceBatch select(const std::vector<Index>& chosen) const;

  /// Brings each face to the framing, if there is one, and encodes it, unless just that has been done. A face
  /// is in that framing already, or in one of the two that the library uses.
  LINEAMENT_FUNCTION void prepare(const std::optional<Framing>& framing, FaceEncoder encoder,
                                  const Execution& policy);

 private:
  LINEAMENT_FUNCTION static FaceBatch of_vectors(std::span<const FaceVector> vectors);
  LINEAMENT_FUNCTION void reframe(const Framing& framing, const Execution& policy);

  ImageBatch images_;
  std::optional<Framing> framing_;
  std::vector<EncodedSample> encoded_;
  std::optional<FaceEncoder> prepared_by_;  // if set, the faces are in `framing_`
};

#if LINEAMENT_DEFINITIONS
FaceBatch FaceBatch::of_vectors(std::span<const FaceVector> vectors) {
  std::vector<EncodedSample> encoded;
  for (const FaceVector& vector : vectors) {
    EncodedSample& face = encoded.emplace_back(EncodedSample{vector.code()});
    if (face.code.is_featureless()) face.fault = Verdict::featureless;
  }
  return FaceBatch(std::move(encoded));
}

void FaceBatch::prepare(const std::optional<Framing>& framing, FaceEncoder encoder, const Execution& policy) {
  detail::require(has_images() || encoder.suffices,
                  "expected images, got face vectors: those can only be enrolled in a gallery of the default "
                  "method for photos, or be its probes");
  if (!has_images() || (prepared_by_ == encoder && framing_ == framing)) return;
  if (framing) reframe(*framing, policy);
  encoded_ =
      encoder.encode != nullptr ? encoder.encode(images_, framing, policy) : std::vector<EncodedSample>();
  framing_ = framing;
  prepared_by_ = encoder;
}

void FaceBatch::reframe(const Framing& framing, const Execution& policy) {
  std::vector<Index> others;
  for (Index i = 0; i < count(); ++i) {
    if (framing.of_face(images_[i].size()) != framing) others.push_back(i);
  }
  if (others.empty()) return;
  images_.replace(others, make_images(std::ssize(others), policy, [&](Index k) {
                    const ImageView& face = images_[detail::at(others, k)];
                    return reframed(face, framing.of_face(face.size()), framing);
                  }));
}

FaceBatch FaceBatch::select(const std::vector<Index>& chosen) const {
  FaceBatch some(has_images() ? images_.select(chosen) : ImageBatch(), framing_);
  some.prepared_by_ = prepared_by_;
  for (std::size_t i = 0; !encoded_.empty() && i < chosen.size(); ++i)
    some.encoded_.push_back(detail::at(encoded_, chosen[i]));
  return some;
}
#endif

}  // namespace lineament
