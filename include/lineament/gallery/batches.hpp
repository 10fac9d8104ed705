// What callers may pass as samples: one image or a range of them, or one vector or a matrix of them.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/core/types.hpp>
#include <lineament/face/align.hpp>
#include <lineament/image/condition.hpp>
#include <lineament/image/view.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament {

/// Samples, and whose each is. `Samples` is a range of images or views, or a matrix with one per column.
template <class Samples>
struct Labelled {
  Samples samples{};
  std::vector<std::string> people{};

  /// Where each came from, for messages. May be left empty.
  std::vector<std::string> sources{};

  /// Set if the samples are faces that were aligned by it. A gallery trained on them can then take photos.
  std::optional<Framing> framing{};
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
  [[nodiscard]] const std::vector<ImageView>& views() const { return views_; }
  [[nodiscard]] const ImageView& operator[](Index i) const { return at(views_, i); }
  [[nodiscard]] bool blank(Index i) const { return is_blank(at(views_, i)); }
  [[nodiscard]] bool noise(Index i) const { return is_noise(thumbnail_of(at(views_, i))); }
  [[nodiscard]] bool shadowed(Index i) const { return is_shadowed(thumbnail_of(at(views_, i))); }
  [[nodiscard]] Index side(Index i) const { return shorter_side(at(views_, i)); }

  /// Equal for images that are equal in 8-bit grey.
  [[nodiscard]] std::uint64_t fingerprint(Index i) const {
    const ImageView& view = at(views_, i);
    const Image grey = view.format() == PixelFormat::grey8 ? Image(view) : to_image(to_grey(view));
    return checksum(std::as_bytes(std::span(grey.row(0), to_size(grey.size().area()))));
  }

  /// As it looks, unless calibration has said how the batch was made.
  [[nodiscard]] Condition condition(Index i) const { return known_ ? *known_ : condition_of(at(views_, i)); }
  void set_condition(Condition condition) { known_ = condition; }

  void append(const ImageBatch& more) {
    views_.insert(views_.end(), more.views_.begin(), more.views_.end());
    owned_.insert(owned_.end(), more.owned_.begin(), more.owned_.end());
  }

  [[nodiscard]] ImageBatch select(const std::vector<Index>& chosen) const {
    ImageBatch some(std::vector<ImageView>{});
    for (const Index i : chosen) some.views_.push_back(at(views_, i));
    some.known_ = known_;
    some.owned_ = owned_;
    return some;
  }

  /// The same faces in this framing. Each is in it already, or in one of the two that the library uses.
  [[nodiscard]] ImageBatch in_framing(const Framing& framing, const Execution& policy) const {
    const auto made = std::make_shared<const std::vector<std::optional<Image>>>(
        policy.collect(count(), [&](Index i) -> std::optional<Image> {
          const Framing given = framing.of_face((*this)[i].size());
          if (given == framing) return std::nullopt;
          return reframed((*this)[i], given, framing);
        }));
    ImageBatch result = *this;
    for (Index i = 0; i < count(); ++i) {
      if (at(*made, i)) at(result.views_, i) = *at(*made, i);
    }
    result.owned_.push_back(made);
    return result;
  }

 private:
  std::vector<ImageView> views_;
  std::optional<Condition> known_;
  std::vector<std::shared_ptr<const void>> owned_;  // the pixels of views that it made itself
};

/// Like a batch of views, it borrows a plain matrix.
template <class Scalar>
class VectorBatch {
 public:
  explicit VectorBatch(const Matrix<Scalar>& vectors) : vectors_(std::shared_ptr<void>(), &vectors) {}
  explicit VectorBatch(Matrix<Scalar>&& vectors)
      : vectors_(std::make_shared<Matrix<Scalar>>(std::move(vectors))) {}

  template <class Dense>
  explicit VectorBatch(const Eigen::MatrixBase<Dense>& vectors) : VectorBatch(Matrix<Scalar>(vectors)) {}

  [[nodiscard]] Index count() const { return vectors_->cols(); }
  [[nodiscard]] const Matrix<Scalar>& vectors() const { return *vectors_; }
  [[nodiscard]] bool blank(Index /*i*/) const { return false; }
  [[nodiscard]] bool noise(Index /*i*/) const { return false; }
  [[nodiscard]] bool shadowed(Index /*i*/) const { return false; }
  [[nodiscard]] Index side(Index /*i*/) const { return max_image_side; }

  [[nodiscard]] std::uint64_t fingerprint(Index i) const {
    return checksum(std::as_bytes(std::span(vectors_->col(i).data(), to_size(vectors_->rows()))));
  }

  void append(const VectorBatch& more) {
    kernels::require_length<Scalar>(more.vectors(), vectors_->rows());
    *this = VectorBatch(joined_columns(vectors(), more.vectors()));
  }

  [[nodiscard]] VectorBatch select(const std::vector<Index>& chosen) const {
    if (std::ssize(chosen) == count() && chosen == numbers_from(0, count())) return *this;
    return VectorBatch(select_columns(vectors(), chosen));
  }

 private:
  std::shared_ptr<const Matrix<Scalar>> vectors_;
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

/// Calls visit(first, block) for blocks that are enough to reuse the weights, and few enough to stay in
/// cache.
template <class Batch, class Visit>
void in_blocks(const Batch& probes, const Execution& policy, const Visit& visit) {
  const Index together =
      std::same_as<Batch, ImageBatch> ? std::clamp<Index>(probes.count() / 128 * 16, 16, 64) : 64;
  policy.run_blocks(probes.count(), together, [&](Index first, Index count) {
    visit(first, probes.select(numbers_from(first, count)));
  });
}

template <class Model, class Batch>
Matrix<typename Model::Score> score_in_blocks(const Model& model, const Batch& probes,
                                              const Execution& policy) {
  Matrix<typename Model::Score> scores(model.people(), probes.count());
  if (model.people() == 0) return scores;
  in_blocks(probes, policy, [&](Index first, const Batch& block) {
    scores.middleCols(first, block.count()) = model.score(block, policy);
  });
  return scores;
}

/// `batch_of`, for a gallery with this framing.
template <class Batch, class Samples>
Batch framed_batch_of(const Samples& samples, const std::optional<Framing>& framing,
                      const Execution& policy) {
  Batch batch = batch_of<Batch>(samples);
  if constexpr (std::same_as<Batch, ImageBatch>) {
    if (framing) return batch.in_framing(*framing, policy);
  }
  return batch;
}

}  // namespace detail
}  // namespace lineament
