// Images that show too little to be judged as the training faces were.
#pragma once

#include <algorithm>
#include <numeric>

#include <lineament/image/grey.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Whether the image is one flat tone, to within 1% of white, as from a dead camera or a covered lens.
inline bool is_blank(const ImageView& image) {
  return detail::with_pixel_reader(image.format(), [&]<class Pixel>(Pixel) {
    auto darkest = Pixel::level(image.row(0));
    auto lightest = darkest;
    for (Index y = 0; y < image.size().height; ++y) {
      for (Index x = 0; x < image.size().width; ++x) {
        const auto level = Pixel::level(image.row(y) + x * Pixel::bytes);
        darkest = std::min(darkest, level);
        lightest = std::max(lightest, level);
        if (static_cast<double>(lightest - darkest) > 0.01 * Pixel::white) return false;
      }
    }
    return true;
  });
}

/// Whether the image has no shape at the scale of a face. In a thumbnail of a face, neighbouring pixels
/// are strongly correlated; in one of noise they are not.
inline bool is_noise(const ImageView& image) {
  constexpr Index side = 16;
  constexpr float least_correlation = 0.25F;
  const auto [width, height] = image.size();
  Plane<float> small =
      Resize{std::min(side, width), std::min(side, height), Resampling::area}.filter(to_grey(image));
  const float mean =
      std::reduce(small.data(), small.data() + small.size()) / static_cast<float>(small.size());
  for (Index i = 0; i < small.size(); ++i) small(i) -= mean;
  float together = kernels::dot(small.data(), small.data() + small.cols(), small.size() - small.cols());
  for (Index y = 0; y < small.rows(); ++y)
    together += kernels::dot(&small(y, 0), &small(y, 0) + 1, small.cols() - 1);
  return together <= 2 * least_correlation * kernels::dot(small.data(), small.data(), small.size());
}

/// A small probe has lost the detail that sets faces apart, so it can lie closer to somebody's template
/// than a full-size stranger would. It has to pass a threshold that was calibrated for it.
enum class Resolution { full, low };

inline Resolution resolution_of(const ImageView& image) {
  return std::min(image.size().width, image.size().height) < 32 ? Resolution::low : Resolution::full;
}

/// An image of the same size, with only the detail that 8 by 8 pixels hold.
inline Image at_low_resolution(const ImageView& image) {
  const Plane<float> coarse = Resize{8, 8, Resampling::area}.filter(to_grey(image));
  return to_image(Resize{image.size().width, image.size().height}.filter(coarse));
}

}  // namespace lineament
