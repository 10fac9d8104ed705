// Images of any sizes, borrowed as one batch.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/image/condition.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament {

/// A range of images or views. One that makes its images on the fly is left out, since views of them would
/// dangle.
template <class T>
concept ImageRange = std::ranges::forward_range<const T> &&
    (std::same_as<std::ranges::range_value_t<const T>, ImageView> ||
     (std::is_lvalue_reference_v<std::ranges::range_reference_t<const T>> &&
      std::convertible_to<std::ranges::range_reference_t<const T>, ImageView>));

/// Views of the caller's images, which must outlive it.
class ImageBatch {
 public:
  /// With no image.
  ImageBatch() = default;
  /// With one image.
  explicit ImageBatch(const ImageView& image) : views_{image} {}

  /// With each image of the range.
  template <ImageRange Images>
  explicit ImageBatch(const Images& images) {
    for (const ImageView image : images) views_.push_back(image);
  }

  /// How many images there are.
  [[nodiscard]] Index count() const { return std::ssize(views_); }
  /// All of them.
  [[nodiscard]] const std::vector<ImageView>& views() const { return views_; }
  /// One of them.
  [[nodiscard]] const ImageView& operator[](Index i) const { return detail::at(views_, i); }

  /// As `condition_of` finds it, unless it has been set.
  [[nodiscard]] Condition condition(Index i) const { return known_ ? *known_ : condition_of((*this)[i]); }
  /// For a batch that was degraded on purpose.
  void set_condition(Condition condition) { known_ = condition; }

  /// Adds the other's images at the end.
  void append(const ImageBatch& more) {
    for (const ImageView& view : more.views_) views_.push_back(view);
    for (const auto& images : more.owned_) owned_.push_back(images);
  }

  /// The images with these numbers.
  [[nodiscard]] ImageBatch select(const std::vector<Index>& chosen) const {
    ImageBatch some;
    for (const Index i : chosen) some.views_.push_back((*this)[i]);
    some.known_ = known_;
    for (const auto& images : owned_) some.owned_.push_back(images);
    return some;
  }

  /// Puts an image in each of these places. The batch and its copies own those images.
  void replace(const std::vector<Index>& places, std::vector<Image> images) {
    const std::shared_ptr<const std::vector<Image>> kept =
        std::make_shared<std::vector<Image>>(std::move(images));
    owned_.push_back(kept);
    for (std::size_t i = 0; i < places.size(); ++i) detail::at(views_, places[i]) = (*kept)[i];
  }

 private:
  std::vector<ImageView> views_;
  std::optional<Condition> known_;
  std::vector<std::shared_ptr<const std::vector<Image>>> owned_;
};

/// make(0), ..., make(count - 1), in that order.
LINEAMENT_FUNCTION std::vector<Image> make_images(Index count, const Execution& policy,
                                                  detail::FunctionRef<Image(Index)> make);

/// Equal for images that are equal in 8-bit grey.
LINEAMENT_FUNCTION std::uint64_t fingerprint_of(const ImageView& image);

/// The least shorter side at which an image still scores as the usual one of these does.
LINEAMENT_FUNCTION Index least_usual_side(const ImageBatch& images);

#if LINEAMENT_DEFINITIONS
Index least_usual_side(const ImageBatch& images) {
  std::vector<Index> sides;
  for (const ImageView& image : images.views()) sides.push_back(shorter_side(image));
  std::sort(sides.begin(), sides.end());
  return sides.empty() ? 0 : least_side_like(sides[sides.size() / 2]);
}

std::vector<Image> make_images(Index count, const Execution& policy, detail::FunctionRef<Image(Index)> make) {
  return policy.collect(count, make);
}

std::uint64_t fingerprint_of(const ImageView& image) {
  const Image grey = to_grey8(image);
  return detail::checksum(std::as_bytes(std::span(grey.row(0), detail::to_size(grey.size().area()))));
}
#endif

}  // namespace lineament
