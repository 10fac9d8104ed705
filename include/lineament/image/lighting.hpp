// Filters that take the lighting out of an image, after Tan and Triggs (2010).
#pragma once

#include <string>

#include <lineament/image/smooth.hpp>
#include <lineament/kernels/elementwise.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Square roots, taken once or more. Like a logarithm they bring out detail in shadows, but black stays 0.
struct Gamma {
  /// The exponent is 1 / 2^roots.
  Index roots = 1;

  static std::string tag() { return "gamma"; }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(Plane<Scalar> image) const {
    detail::require(roots >= 0 && roots <= 8, "expected 0 to 8 roots, got ", roots);
    kernels::require_finite(image.data(), image.size());
    for (Index i = 0; i < roots; ++i) kernels::square_roots(image.data(), image.size());
    return image;
  }

  void save(Writer& out) const { out.write(roots); }
  static Gamma load(Reader& in) { return {in.read<Index>()}; }
};

/// A difference of Gaussians d, over its own local size:  d / sqrt(local mean of d^2 + floor^2 mean of d^2).
/// The result is centred on 0 and has the same contrast in light and in shadow. A flat image gives 0.
struct LocalContrast {
  /// Sigmas, in pixels.
  double fine = 0.7;
  double coarse = 2;         ///< The sigma of the Gaussian that is taken off.
  double neighbourhood = 3;  ///< The sigma of the local mean.

  /// Keeps the noise of plain regions from being blown up.
  double floor = 0.3;

  static std::string tag() { return "local-contrast"; }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(const Plane<Scalar>& image) const {
    constexpr double least_square = 1e-8;  // far below one grey level, and far above rounding
    detail::require(fine < coarse && floor >= 0 && floor <= 1e3,
                    "expected a fine sigma below the coarse one and a floor from 0 to 1000, got ", fine, ", ",
                    coarse, " and ", floor);
    kernels::require_finite(image.data(), image.size());
    Plane<Scalar> band = Smooth{fine}.filter(image);
    const Index size = band.size();
    kernels::add_scaled<Scalar>(band.data(), -1, Smooth{coarse}.filter(image).data(), size);

    const Plane<Scalar> squares = Smooth{neighbourhood}.filter<Scalar>(band.cwiseAbs2());
    const double mean_square =
        static_cast<double>(kernels::dot(band.data(), band.data(), size)) / static_cast<double>(size);
    kernels::transform(
        band.data(), size,
        [least = static_cast<Scalar>(floor * floor * mean_square + least_square)]<class Values>(
            Values& value, const Values& square)
            LINEAMENT_KERNEL { kernels::Lanes<Values>::over_root(value, square + least); },
        squares.data());
    return band;
  }

  void save(Writer& out) const { out.write(fine, coarse, neighbourhood, floor); }
  static LocalContrast load(Reader& in) {
    return {in.read<double>(), in.read<double>(), in.read<double>(), in.read<double>()};
  }
};

}  // namespace lineament
