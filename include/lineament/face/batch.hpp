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
#include <lineament/gallery/embedding_template.hpp>
#include <lineament/image/batch.hpp>

namespace lineament {

/// Views of faces, and their embeddings once the default has made them.
class FaceBatch {
 public:
  /// Whether the type is a single sample.
  template <class Samples>
  static constexpr bool is_one = std::convertible_to<const Samples&, ImageView>;

  /// With no face.
  FaceBatch() = default;
  /// With the framing that the faces are said to have, if any.
  explicit FaceBatch(ImageBatch images, std::optional<Framing> framing = {})
      : images_(std::move(images)), framing_(framing) {}

  /// Of whatever callers pass as samples.
  template <class Samples>
  static FaceBatch of(const Samples& samples) {
    if constexpr (std::same_as<Samples, FaceBatch>) {
      return samples;
    } else if constexpr (requires { samples.framing; }) {
      return FaceBatch(ImageBatch(samples.samples), samples.framing);
    } else {
      constexpr bool fits = is_one<Samples> || ImageRange<Samples>;
      static_assert(fits,
                    "lineament: this pipeline takes images: pass an Image or ImageView, or a range of them");
      if constexpr (fits) return FaceBatch(ImageBatch(samples));
      return {};
    }
  }

  /// How many faces there are.
  [[nodiscard]] Index count() const { return images_.count(); }
  /// How many to score together.
  [[nodiscard]] Index block_size() const { return std::clamp<Index>(count() / 128 * 16, 16, 64); }
  /// The images.
  [[nodiscard]] const ImageBatch& samples() const { return images_; }
  /// What they are said to have.
  [[nodiscard]] const std::optional<Framing>& framing() const { return framing_; }
  /// Equal for equal images.
  [[nodiscard]] std::uint64_t fingerprint(Index i) const { return fingerprint_of(images_[i]); }

  /// Whether each face has its embedding.
  [[nodiscard]] bool is_encoded() const { return std::ssize(encoded_) == count(); }
  /// One for each face.
  void set_encoded(std::vector<EncodedSample> encoded) { encoded_ = std::move(encoded); }

  /// The embeddings, which are all that an `EmbeddingMatcher` takes of a batch.
  operator std::span<const EncodedSample>() const { return encoded_; }  // NOLINT(google-explicit-constructor)

  /// Adds the strangers of a training set at the end.
  void append(const FaceBatch& more) {
    detail::require(
        more.framing_ == framing_,
        "expected the strangers to be framed as the people are: both as crops, or both as portraits");
    images_.append(more.images_);
  }

  /// The faces with these numbers.
  [[nodiscard]] LINEAMENT_FUNCTION FaceBatch select(const std::vector<Index>& chosen) const;

  /// Brings each face to this framing. Each is in it already, or in one of the two that the library uses.
  LINEAMENT_FUNCTION void reframe(const Framing& framing, const Execution& policy);

 private:
  ImageBatch images_;
  std::optional<Framing> framing_;
  std::vector<EncodedSample> encoded_;
};

#if LINEAMENT_DEFINITIONS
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
  FaceBatch some(images_.select(chosen), framing_);
  for (std::size_t i = 0; is_encoded() && i < chosen.size(); ++i)
    some.encoded_.push_back(detail::at(encoded_, chosen[i]));
  return some;
}
#endif

}  // namespace lineament
