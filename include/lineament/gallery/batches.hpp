// What callers may pass as samples: one image or a range of them, or one vector or a matrix of them.
#pragma once

#include <concepts>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <lineament/core/types.hpp>
#include <lineament/image/quality.hpp>
#include <lineament/image/view.hpp>

namespace lineament {

/// Samples, and whose each is. `Samples` is a range of images or views, or a matrix with one per column.
template <class Samples>
struct Labelled {
  Samples samples{};
  std::vector<std::string> people{};

  /// Where each came from, for messages. May be left empty.
  std::vector<std::string> sources{};
};

using Faces = Labelled<std::vector<Image>>;

template <class T>
concept OneSample = std::convertible_to<const T&, ImageView> || requires {
  requires T::ColsAtCompileTime == 1;
};

/// A range that makes its images on the fly is left out, since views of them would dangle.
template <class T>
concept ImageRange = std::ranges::forward_range<const T> &&
    (std::same_as<std::ranges::range_value_t<const T>, ImageView> ||
     (std::is_lvalue_reference_v<std::ranges::range_reference_t<const T>> &&
      std::convertible_to<std::ranges::range_reference_t<const T>, ImageView>));

namespace detail {

class ImageBatch {
 public:
  explicit ImageBatch(const ImageView& image) : views_{image} {}

  template <ImageRange Images>
  explicit ImageBatch(const Images& images) {
    for (const ImageView image : images) views_.push_back(image);
  }

  [[nodiscard]] Index count() const { return std::ssize(views_); }
  [[nodiscard]] const ImageView& operator[](Index i) const { return at(views_, i); }
  [[nodiscard]] bool blank(Index i) const { return is_blank(at(views_, i)); }
  [[nodiscard]] bool noise(Index i) const { return is_noise(thumbnail_of(at(views_, i))); }
  [[nodiscard]] Resolution resolution(Index i) const { return resolution_of(at(views_, i)); }

  [[nodiscard]] ImageBatch slice(Index first, Index count) const {
    return ImageBatch(std::span(views_).subspan(to_size(first), to_size(count)));
  }

 private:
  std::vector<ImageView> views_;
};

template <class Scalar>
class VectorBatch {
 public:
  template <class Dense>
  explicit VectorBatch(const Eigen::MatrixBase<Dense>& vectors) : vectors_(vectors) {}

  VectorBatch(const VectorBatch&) = delete;  // the view may own the value of an expression
  VectorBatch& operator=(const VectorBatch&) = delete;
  ~VectorBatch() = default;

  [[nodiscard]] Index count() const { return vectors_.cols(); }
  [[nodiscard]] const MatrixView<Scalar>& vectors() const { return vectors_; }
  [[nodiscard]] bool blank(Index /*i*/) const { return false; }
  [[nodiscard]] bool noise(Index /*i*/) const { return false; }
  [[nodiscard]] Resolution resolution(Index /*i*/) const { return Resolution::full; }

  [[nodiscard]] VectorBatch slice(Index first, Index count) const {
    return VectorBatch(vectors_.middleCols(first, count));
  }

 private:
  MatrixView<Scalar> vectors_;
};

template <class Batch, class Samples>
Batch batch_of(const Samples& samples) {
  constexpr bool images = std::same_as<Batch, ImageBatch>;
  constexpr bool fits = std::constructible_from<Batch, const Samples&>;
  static_assert(fits || !images,
                "lineament: this pipeline takes images: pass an Image or ImageView, or a range of them");
  static_assert(
      fits || images,
      "lineament: this pipeline takes vectors: pass an Eigen matrix, or begin it with Resize for images");
  return Batch(samples);
}

}  // namespace detail
}  // namespace lineament
