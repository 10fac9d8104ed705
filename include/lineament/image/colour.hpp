// From callers' pixel formats to RGB.
#pragma once

#include <algorithm>
#include <cstdint>

#include <lineament/image/grey.hpp>

namespace lineament {

/// The camera formats do not count, as only their luma is read.
constexpr bool has_colour(PixelFormat format) {
  return format >= PixelFormat::rgb8 && format <= PixelFormat::bgra8;
}

/// An image without colour gives its grey in all three channels.
inline Image to_rgb(const ImageView& image) {
  if (image.format() == PixelFormat::rgb8) return Image(image);
  if (!has_colour(image.format()) && image.format() != PixelFormat::grey8)
    return to_rgb(to_image(to_grey(image)));
  const Index bytes = bytes_per_pixel(image.format());
  const Index green = std::min<Index>(bytes - 1, 1);
  const Index red = image.format() == PixelFormat::rgba8 ? 0 : 2 * green;
  Image rgb(image.size(), PixelFormat::rgb8);
  for (Index y = 0; y < image.size().height; ++y) {
    std::uint8_t* to = rgb.row(y);
    for (const std::uint8_t* from = image.row(y); from != image.row(y) + image.row_bytes(); from += bytes) {
      for (const Index channel : {red, green, 2 * green - red}) *to++ = from[channel];
    }
  }
  return rgb;
}

}  // namespace lineament
