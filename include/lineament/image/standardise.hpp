// Takes exposure and contrast out of an image.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Gives every image a mean of 0.5 and a standard deviation of 0.2. A flat one stays flat.
struct Standardise {
  static std::string tag() { return "standardise"; }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(Plane<Scalar> image) const {
    constexpr auto least_deviation = static_cast<Scalar>(1e-3);
    kernels::require_finite(image.data(), image.size());
    kernels::remove_mean(image.data(), image.size());
    const Scalar deviation =
        kernels::norm(image.data(), image.size()) / std::sqrt(static_cast<Scalar>(image.size()));
    kernels::scale(image.data(), static_cast<Scalar>(0.2) / std::max(deviation, least_deviation),
                   image.size());
    kernels::shift(image.data(), Scalar{0.5}, image.size());
    return image;
  }
};

}  // namespace lineament
