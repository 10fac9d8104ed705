// How a face loses its detail.
#pragma once

#include <lineament/core/random.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/image/smooth.hpp>

namespace lineament {

/// A Gaussian lens, then the mean over each pixel's area, then independent Gaussian noise.
struct Camera {
  Size size{8, 8};  ///< Of what it sees.

  /// The lens's sigma, in the camera's own pixels.
  double blur = 0;

  /// The noise's standard deviation, where white is 1.
  double noise = 0.004;

  /// What it sees of the face.
  template <class Scalar>
  [[nodiscard]] Plane<Scalar> capture(const Plane<Scalar>& face, Random& random) const {
    require_image_size(size);
    detail::require(noise >= 0 && noise <= 1, "expected a noise from 0 to 1, got ", noise);
    const Smooth lens{blur * static_cast<double>(face.cols()) / static_cast<double>(size.width)};
    Plane<Scalar> seen = Resize{size.width, size.height, Resampling::area}.filter(lens.filter(face));
    for (Index i = 0; i < seen.size(); ++i) seen(i) += static_cast<Scalar>(noise * random.normal());
    return seen;
  }
};

}  // namespace lineament
