// Images as callers hold them: a view of somebody's buffer, and an image that owns its pixels.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// Alpha is ignored. Of the camera formats, only the luma is read.
enum class PixelFormat {
  grey8,
  grey16,      // in the processor's byte order
  grey_float,  // from 0 to 1
  rgb8,
  bgr8,
  rgba8,
  bgra8,
  nv12,  // or NV21 or I420: whatever begins with a plane of luma
  yuyv,
  uyvy,
  nv12_limited,  // these have black at 16 and white at 235, and what lies outside is clipped
  yuyv_limited,
  uyvy_limited,
};

/// For `nv12`, of the luma plane.
constexpr Index bytes_per_pixel(PixelFormat format) {
  switch (format) {
    case PixelFormat::grey8:
    case PixelFormat::nv12:
    case PixelFormat::nv12_limited:
      return 1;
    case PixelFormat::grey16:
    case PixelFormat::yuyv:
    case PixelFormat::uyvy:
    case PixelFormat::yuyv_limited:
    case PixelFormat::uyvy_limited:
      return 2;
    case PixelFormat::rgb8:
    case PixelFormat::bgr8:
      return 3;
    default:
      return 4;
  }
}

/// In pixels.
inline constexpr Index max_image_side = 65535;
/// In one image.
inline constexpr Index max_image_pixels = Index{1} << 28;

/// Throws `InputError` if the size is empty, or beyond those limits.
inline void require_image_size(Size size) {
  detail::require(size.width >= 1 && size.height >= 1 && size.width <= max_image_side &&
                      size.height <= max_image_side && size.width <= max_image_pixels / size.height,
                  "expected an image of 1 to ", max_image_side, " pixels a side and at most ",
                  max_image_pixels, " in all, got ", size);
}

/// A rectangle of pixels, from its top left corner.
struct Box {
  Index x = 0;
  Index y = 0;
  Index width = 0;
  Index height = 0;

  /// Its width and height.
  [[nodiscard]] constexpr Size size() const { return {width, height}; }
  /// In pixels.
  [[nodiscard]] constexpr Index area() const { return width * height; }

  friend bool operator==(Box, Box) = default;
};

/// Pixels that somebody else owns, and keeps alive while the view is used.
class ImageView {
 public:
  /// `stride` is the bytes from one row to the next: 0 for packed rows, negative for rows stored bottom up.
  ImageView(const void* top_left, Size size, PixelFormat format, Index stride = 0)
      : top_left_(static_cast<const std::uint8_t*>(top_left)), size_(size), format_(format), stride_(stride) {
    require_image_size(size);
    detail::require(top_left != nullptr, "expected pixels, got a null pointer");
    if (stride == 0) stride_ = row_bytes();
    detail::require(std::abs(stride_) >= row_bytes(), "expected a stride of at least ", row_bytes(),
                    " bytes, got ", stride);
  }

  /// In pixels.
  [[nodiscard]] Size size() const { return size_; }
  /// Of its pixels.
  [[nodiscard]] PixelFormat format() const { return format_; }
  /// The bytes from one row to the next.
  [[nodiscard]] Index stride() const { return stride_; }
  /// The bytes of a row's pixels.
  [[nodiscard]] Index row_bytes() const { return size_.width * bytes_per_pixel(format_); }
  /// The first byte of a row.
  [[nodiscard]] const std::uint8_t* row(Index y) const { return top_left_ + y * stride_; }

  /// A view of a part. Throws `InputError` unless the box is inside.
  [[nodiscard]] ImageView crop(Box box) const {
    detail::require(
        box.x >= 0 && box.y >= 0 && box.width <= size_.width - box.x && box.height <= size_.height - box.y,
        "expected a box inside the ", size_, " image, got ", Size{box.width, box.height}, " at ", box.x, ", ",
        box.y);
    return {row(box.y) + box.x * bytes_per_pixel(format_), {box.width, box.height}, format_, stride_};
  }

 private:
  const std::uint8_t* top_left_;
  Size size_;
  PixelFormat format_;
  Index stride_;
};

/// The lesser of the width and the height.
inline Index shorter_side(const ImageView& image) {
  return std::min(image.size().width, image.size().height);
}

/// An image with packed rows.
class Image {
 public:
  /// The pixels are left for the caller to fill.
  Image(Size size, PixelFormat format) : size_(size), format_(format) {
    require_image_size(size);
    bytes_.resize(size.height, size.width * bytes_per_pixel(format));
  }

  /// A copy that outlives the view's buffer.
  explicit Image(const ImageView& view) : Image(view.size(), view.format()) {
    for (Index y = 0; y < size_.height; ++y) std::copy_n(view.row(y), view.row_bytes(), row(y));
  }

  /// In pixels.
  [[nodiscard]] Size size() const { return size_; }
  /// Of its pixels.
  [[nodiscard]] PixelFormat format() const { return format_; }
  /// The first byte of a row.
  [[nodiscard]] std::uint8_t* row(Index y) { return bytes_.row(y).data(); }
  /// Likewise.
  [[nodiscard]] const std::uint8_t* row(Index y) const { return bytes_.row(y).data(); }

  /// Of all its pixels.
  [[nodiscard]] ImageView view() const { return {bytes_.data(), size_, format_}; }

  /// The same as `view`.
  // NOLINTNEXTLINE(google-explicit-constructor): as a string is to a string_view
  operator ImageView() const { return view(); }

  friend bool operator==(const Image& a, const Image& b) {
    return a.size_ == b.size_ && a.format_ == b.format_ && a.bytes_ == b.bytes_;
  }

 private:
  Size size_;
  PixelFormat format_;
  Plane<std::uint8_t> bytes_;
};

}  // namespace lineament
