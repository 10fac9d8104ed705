// Turning a stored image upright, by its EXIF orientation.
#pragma once

#include <algorithm>

#include <lineament/image/view.hpp>

namespace lineament {

/// `orientation` is the EXIF tag's value, from 1 (already upright) to 8.
inline Image upright(const ImageView& stored, int orientation) {
  detail::require(orientation >= 1 && orientation <= 8, "expected an orientation from 1 to 8, got ",
                  orientation);
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  const auto [width, height] = stored.size();
  const Index bytes = bytes_per_pixel(stored.format());
  const std::uint8_t* corner =
      stored.row(from_bottom ? height - 1 : 0) + (from_right ? width - 1 : 0) * bytes;
  Index across = from_right ? -bytes : bytes;
  Index down = from_bottom ? -stored.stride() : stored.stride();
  if (transposed) std::swap(across, down);

  Image result(transposed ? Size{height, width} : stored.size(), stored.format());
  constexpr Index band = 64;  // columns done together, so that a transposed source stays in cache
  for (Index first = 0; first < result.size().width; first += band) {
    const Index count = std::min(band, result.size().width - first);
    for (Index y = 0; y < result.size().height; ++y) {
      const std::uint8_t* from = corner + y * down + first * across;
      std::uint8_t* to = result.row(y) + first * bytes;
      for (Index channel = 0; channel < bytes; ++channel) {
        for (Index x = 0; x < count; ++x) to[x * bytes + channel] = from[x * across + channel];
      }
    }
  }
  return result;
}

}  // namespace lineament
