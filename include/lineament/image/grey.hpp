// Between callers' pixel formats and the grey planes that the stages work on.
#pragma once

#include <algorithm>
#include <cstdint>

#include <lineament/core/linkage.hpp>
#include <lineament/image/view.hpp>
#include <lineament/kernels/dispatch.hpp>
#include <lineament/kernels/magnitude.hpp>

namespace lineament {
namespace detail {

/// A pixel reader gives a level, on a scale where `white` is white.
template <class Value, int White>
struct GreyPixel {
  static constexpr Index bytes = sizeof(Value);
  static constexpr int white = White;

  LINEAMENT_KERNEL static Value level(const std::uint8_t* pixel) {
    Value value;
    kernels::load(value, pixel);
    return value;
  }
};

/// Rec. 601 luma. The weights add up to 2^16, so a grey stored as colour gives exactly that grey.
template <int Bytes>
struct ColourPixel {
  static constexpr Index bytes = Bytes;
  static constexpr int white = 255 << 16;

  explicit ColourPixel(bool red_first) : first(red_first ? 19595 : 7471), third(red_first ? 7471 : 19595) {}

  [[nodiscard]] LINEAMENT_KERNEL int level(const std::uint8_t* pixel) const {
    return first * pixel[0] + 38470 * pixel[1] + third * pixel[2];
  }

  std::uint16_t first;
  std::uint16_t third;
};

/// The luma is the byte of a `Word` that lies `shift` bits up.
template <class Word>
struct VideoPixel {
  static constexpr Index bytes = sizeof(Word);

  explicit VideoPixel(bool limited, int bits_up = 0)
      : black(limited ? 16 : 0), white(limited ? 235 - 16 : 255), shift(bits_up) {}

  [[nodiscard]] LINEAMENT_KERNEL int level(const std::uint8_t* pixel) const {
    return std::min(std::max((GreyPixel<Word, 0>::level(pixel) >> shift & 0xFF) - black, 0), int{white});
  }

  int black;
  int white;
  int shift;
};

template <class Visit>
auto with_pixel_reader(PixelFormat format, const Visit& visit) {
  switch (format) {
    case PixelFormat::grey8:
      return visit(GreyPixel<std::uint8_t, 255>{});
    case PixelFormat::grey16:
      return visit(GreyPixel<std::uint16_t, 65535>{});
    case PixelFormat::grey_float:
      return visit(GreyPixel<float, 1>{});
    case PixelFormat::rgb8:
    case PixelFormat::bgr8:
      return visit(ColourPixel<3>(format == PixelFormat::rgb8));
    case PixelFormat::rgba8:
    case PixelFormat::bgra8:
      return visit(ColourPixel<4>(format == PixelFormat::rgba8));
    case PixelFormat::nv12:
    case PixelFormat::nv12_limited:
      return visit(VideoPixel<std::uint8_t>(format != PixelFormat::nv12));
    case PixelFormat::yuyv:
    case PixelFormat::yuyv_limited:
      return visit(VideoPixel<std::uint16_t>(format != PixelFormat::yuyv));
    case PixelFormat::uyvy:
    case PixelFormat::uyvy_limited:
      return visit(VideoPixel<std::uint16_t>(format != PixelFormat::uyvy, 8));
  }
  fail("expected a pixel format, got number ", static_cast<int>(format));
}

/// Float pixels may overshoot, as cubic resampling makes them; far more means a scale of 0 to 255.
inline constexpr float max_float_pixel = 4;

}  // namespace detail

/// From any pixel format. Throws `InputError` for float pixels that are not finite, or far above 1.
template <class Scalar = float>
Plane<Scalar> to_grey(const ImageView& image) {
  Plane<Scalar> grey(image.size().height, image.size().width);
  const bool packed = image.stride() == image.row_bytes();
  const Index lines = packed ? 1 : grey.rows();
  const Index length = grey.size() / lines;
  detail::with_pixel_reader(image.format(), [&]<class Pixel>(Pixel reader) {
    const Scalar step = 1 / static_cast<Scalar>(reader.white);
    const auto convert = [reader, step](const std::uint8_t* from, Scalar* to, Index x) LINEAMENT_KERNEL {
      to[x] = static_cast<Scalar>(reader.level(from + x * Pixel::bytes)) * step;
    };
    constexpr Index width = 32;
    if (length < width) {
      for (Index y = 0; y < lines; ++y) {
        for (Index x = 0; x < length; ++x) convert(image.row(y), grey.data() + y * length, x);
      }
      return;
    }
    kernels::dispatch([=, top = image.row(0), stride = image.stride(), out = grey.data()]() LINEAMENT_KERNEL {
      for (Index y = 0; y < lines; ++y)
        kernels::overlapping_loop<width>(
            length, [=](Index x) LINEAMENT_KERNEL { convert(top + y * stride, out + y * length, x); });
    });
  });
  if (image.format() == PixelFormat::grey_float) {
    kernels::require_finite(grey.data(), grey.size());
    const Scalar largest = kernels::max_magnitude(grey.data(), grey.size());
    detail::require(largest <= detail::max_float_pixel, "expected float pixels from 0 to 1, got ", largest);
  }
  return grey;
}

/// Rounds to 8-bit grey, clipping what lies outside 0 to 1.
template <class Scalar>
Image to_image(const Plane<Scalar>& grey) {
  kernels::require_finite(grey.data(), grey.size());
  Image image({grey.cols(), grey.rows()}, PixelFormat::grey8);
  kernels::dispatch([from = grey.data(), to = image.row(0), count = grey.size()]() LINEAMENT_KERNEL {
    kernels::repeatable_loop<64>(count, [=](Index i) LINEAMENT_KERNEL {
      const Scalar level = 255 * from[i] + Scalar{0.5};
      to[i] = static_cast<std::uint8_t>(static_cast<int>(std::min(std::max(level, Scalar{0}), Scalar{255})));
    });
  });
  return image;
}

/// A copy in 8-bit grey.
inline Image to_grey8(const ImageView& image) {
  return image.format() == PixelFormat::grey8 ? Image(image) : to_image(to_grey(image));
}

LINEAMENT_INSTANCE(Plane<float> to_grey(const ImageView&));
LINEAMENT_INSTANCE(Image to_image(const Plane<float>&));

}  // namespace lineament
