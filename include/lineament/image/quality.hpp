// Images that show too little to be judged as the training faces were.
#pragma once

#include <algorithm>

#include <lineament/image/grey.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Whether the image is one flat tone, to within 1% of white, as from a dead camera or a covered lens.
inline bool is_blank(const ImageView& image) {
  return detail::with_pixel_reader(image.format(), [&]<class Pixel>(Pixel reader) {
    auto darkest = reader.level(image.row(0));
    auto lightest = darkest;
    for (Index y = 0; y < image.size().height; ++y) {
      for (Index x = 0; x < image.size().width; ++x) {
        const auto level = reader.level(image.row(y) + x * Pixel::bytes);
        darkest = std::min(darkest, level);
        lightest = std::max(lightest, level);
        if (static_cast<double>(lightest - darkest) > 0.01 * reader.white) return false;
      }
    }
    return true;
  });
}

/// At most 16 pixels a side.
inline Plane<float> thumbnail_of(const ImageView& image) {
  const auto [width, height] = image.size();
  return Resize{std::min<Index>(16, width), std::min<Index>(16, height), Resampling::area}.filter(
      to_grey(image));
}

/// Whether the image has no shape at the scale of a face. In the thumbnail of a face, neighbouring pixels
/// are strongly correlated; in one of noise they are not.
inline bool is_noise(Plane<float> thumbnail) {
  constexpr float least_correlation = 0.25F;
  const Index width = thumbnail.cols();
  const float* const pixels = thumbnail.data();
  kernels::remove_mean(thumbnail.data(), thumbnail.size());
  float together = kernels::dot(pixels, pixels + width, thumbnail.size() - width);
  for (Index first = 0; first < thumbnail.size(); first += width)
    together += kernels::dot(pixels + first, pixels + first + 1, width - 1);
  return together <= 2 * least_correlation * kernels::dot(pixels, pixels, thumbnail.size());
}

/// What is left of an image without its face: the light and the background. It should match nobody.
struct ControlImage {
  static constexpr Index side = 4;  ///< The tones across and down.

  Plane<float> tones;  // side x side
  Size size;           // of the image
};

/// A tone stands for at least 4 by 4 pixels, or it would keep too much of a tiny face.
inline ControlImage control_image_of(const Plane<float>& thumbnail, Size size) {
  const Resize coarse{detail::ceil_div(thumbnail.cols(), 4), detail::ceil_div(thumbnail.rows(), 4),
                      Resampling::area};
  return {Resize{ControlImage::side, ControlImage::side}.filter(coarse.filter(thumbnail)), size};
}

}  // namespace lineament
