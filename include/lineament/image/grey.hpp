// Between callers' pixel formats and the grey planes that the stages work on.
#pragma once

#include <algorithm>
#include <cstdint>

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
template <int Bytes, int Red, int Blue>
struct ColourPixel {
  static constexpr Index bytes = Bytes;
  static constexpr int white = 255 << 16;

  LINEAMENT_KERNEL static int level(const std::uint8_t* pixel) {
    return 19595 * pixel[Red] + 38470 * pixel[1] + 7471 * pixel[Blue];
  }
};

template <int Bytes, int Luma>
struct VideoPixel {
  static constexpr Index bytes = Bytes;
  static constexpr int white = 235 - 16;

  LINEAMENT_KERNEL static int level(const std::uint8_t* pixel) {
    return std::clamp(pixel[Luma] - 16, 0, white);
  }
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
      return visit(ColourPixel<3, 0, 2>{});
    case PixelFormat::bgr8:
      return visit(ColourPixel<3, 2, 0>{});
    case PixelFormat::rgba8:
      return visit(ColourPixel<4, 0, 2>{});
    case PixelFormat::bgra8:
      return visit(ColourPixel<4, 2, 0>{});
    case PixelFormat::nv12:
      return visit(VideoPixel<1, 0>{});
    case PixelFormat::yuyv:
      return visit(VideoPixel<2, 0>{});
    case PixelFormat::uyvy:
      return visit(VideoPixel<2, 1>{});
  }
  fail("expected a pixel format, got number ", static_cast<int>(format));
}

/// Float pixels may overshoot, as cubic resampling makes them; far more means a scale of 0 to 255.
inline constexpr float max_float_pixel = 4;

}  // namespace detail

template <class Scalar = float>
Plane<Scalar> to_grey(const ImageView& image) {
  Plane<Scalar> grey(image.size().height, image.size().width);
  const bool packed = image.stride() == image.row_bytes();
  const Index lines = packed ? 1 : grey.rows();
  const Index length = grey.size() / lines;
  detail::with_pixel_reader(image.format(), [&]<class Pixel>(Pixel) {
    kernels::dispatch([=, out = grey.data()](auto /*isa*/) LINEAMENT_KERNEL {
      for (Index y = 0; y < lines; ++y) {
        kernels::vector_loop(length, [from = image.row(y), to = out + y * length](Index x) LINEAMENT_KERNEL {
          to[x] = static_cast<Scalar>(Pixel::level(from + x * Pixel::bytes)) * (Scalar{1} / Pixel::white);
        });
      }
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
  kernels::dispatch([from = grey.data(), to = image.row(0),
                     count = grey.size()](auto /*isa*/) LINEAMENT_KERNEL {
    kernels::vector_loop(count, [=](Index i) LINEAMENT_KERNEL {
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

}  // namespace lineament
