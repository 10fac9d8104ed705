// Gaussian smoothing.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <lineament/core/archive.hpp>
#include <lineament/image/separable.hpp>
#include <lineament/image/view.hpp>

namespace lineament {

/// The kernel reaches three sigmas to each side.
struct Smooth {
  /// In pixels. 0 changes nothing.
  double sigma = 1;

  static std::string tag() { return "smooth"; }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(Plane<Scalar> image) const {
    detail::require(sigma >= 0 && sigma <= max_image_side, "expected a sigma from 0 to ", max_image_side, ", got ", sigma);
    require_image_size({image.cols(), image.rows()});
    if (sigma == 0) return image;

    const auto reach = std::min(static_cast<Index>(std::ceil(3 * sigma)), std::max(image.rows(), image.cols()));
    const Vector<double> bell = Vector<double>::NullaryExpr(
        reach + 1, [this](Index d) { return std::exp(-0.5 * std::pow(static_cast<double>(d) / sigma, 2)); });
    const auto taps = [&](Index lines) {
      return detail::Taps<Scalar>(lines, lines, static_cast<double>(reach) + 0.5,
                                  [&](double d) { return bell[static_cast<Index>(d)]; });
    };
    return detail::filter_separably(image, taps(image.cols()), taps(image.rows()));
  }

  void save(Writer& out) const { out.write(sigma); }
  static Smooth load(Reader& in) { return {in.read<double>()}; }
};

}  // namespace lineament
