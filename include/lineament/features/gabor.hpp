// Pooled magnitudes of Gabor wavelets (Daugman 1985).
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <vector>

#include <lineament/features/pooling.hpp>
#include <lineament/kernels/elementwise.hpp>
#include <lineament/kernels/product.hpp>

namespace lineament {

/// A wavelet is a plane wave under a round Gaussian. It is applied to the image less its mean, with zeros
/// outside, about once a sigma each way. Each wavelength has an equal share of the result, a unit vector.
struct GaborMagnitudes {
  std::vector<double> wavelengths{4, 6.5, 10};  // in pixels

  /// Over half the circle.
  Index directions = 8;

  /// The Gaussian's sigma, in wavelengths.
  double spread = 0.55;

  Size cells{10, 10};  ///< To pool the magnitudes in.

  static std::string tag() { return "gabor"; }

  template <class Scalar>
  [[nodiscard]] Vector<Scalar> describe(Plane<Scalar> image) const {
    detail::require(!wavelengths.empty() && directions >= 2 && directions <= 64 && directions % 2 == 0,
                    "expected a wavelength, and an even number of directions from 2 to 64, got ", directions);
    require_image_size({image.cols(), image.rows()});
    kernels::require_finite(image.data(), image.size());
    kernels::remove_mean(image.data(), image.size());
    Vector<Scalar> result;
    for (const double wavelength : wavelengths) {
      detail::require(wavelength >= 2 && spread * wavelength >= 1 && spread * wavelength <= max_image_side,
                      "expected a wavelength of at least 2 pixels and a sigma of at least 1, got ",
                      wavelength, " and ", spread * wavelength);
      Vector<Scalar> part = detail::pool(magnitudes(image, wavelength), directions, cells);
      kernels::normalise(part.data(), part.size());
      detail::append(result, part);
    }
    kernels::normalise(result.data(), result.size());
    return result;
  }

  void save(Writer& out) const { out.write(wavelengths, directions, spread, cells); }
  static GaborMagnitudes load(Reader& in) {
    return {in.read<std::vector<double>>(), in.read<Index>(), in.read<double>(), in.read<Size>()};
  }

 private:
  /// A wavelet is a product of one wave along each axis. For the angles from 0 to 90 degrees, this has a
  /// column with the real part of that wave at each place along an axis, and then the imaginary parts.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> waves(Index length, double wavelength) const {
    const double sigma = spread * wavelength;
    const auto stride = static_cast<Index>(std::lround(sigma));
    const Index places = detail::ceil_div(length, stride);
    const Index first = (length - 1 - (places - 1) * stride) / 2;
    const Index reach = std::min(static_cast<Index>(3 * sigma), length);
    std::vector<double> bell;
    for (Index d = 0; d <= reach; ++d)
      bell.push_back(std::exp(-0.5 * std::pow(static_cast<double>(d) / sigma, 2)));

    Matrix<Scalar> bank = Matrix<Scalar>::Zero(length, (directions + 2) * places);
    Matrix<Scalar> taps(2 * reach + 1, 2);
    for (Index k = 0; k <= directions / 2; ++k) {
      const double angle = std::numbers::pi * static_cast<double>(k) / static_cast<double>(directions);
      const std::complex<double> turn = std::polar(1.0, 2 * std::numbers::pi / wavelength * std::cos(angle));
      std::complex<double> phase = 1;
      for (Index d = 0; d <= reach; ++d, phase *= turn) {
        taps(reach - d, 0) = taps(reach + d, 0) = static_cast<Scalar>(detail::at(bell, d) * phase.real());
        taps(reach - d, 1) = -(taps(reach + d, 1) = static_cast<Scalar>(detail::at(bell, d) * phase.imag()));
      }
      for (Index part = 0; part < 2; ++part) {
        for (Index place = 0; place < places; ++place) {
          const Index centre = first + place * stride;
          const Index start = std::max<Index>(centre - reach, 0);
          std::copy_n(&taps(start - centre + reach, part), std::min(centre + reach + 1, length) - start,
                      &bank(start, (2 * k + part) * places + place));
        }
      }
    }
    return bank;
  }

  /// The directions side by side. An angle and its mirror image share their four real products.
  template <class Scalar>
  [[nodiscard]] Plane<Scalar> magnitudes(const Plane<Scalar>& image, double wavelength) const {
    const Matrix<Scalar> across = waves<Scalar>(image.cols(), wavelength);
    const Matrix<Scalar> down =
        image.rows() == image.cols() ? across : waves<Scalar>(image.rows(), wavelength);
    const Index width = across.cols() / (directions + 2);
    const Index height = down.cols() / (directions + 2);
    const Matrix<Scalar> rows =
        kernels::product<Scalar, Scalar>({image.data(), image.cols()}, image.cols(), down, {});

    Plane<Scalar> squares(height, directions * width);
    for (Index k = 0; k <= directions / 2; ++k) {
      const Index partner = directions / 2 - k;  // sin(angle) = cos(90 degrees - angle)
      const Matrix<Scalar> sums = kernels::inner_products<Scalar>(
          across.middleCols(2 * k * width, 2 * width), rows.middleCols(2 * partner * height, 2 * height), {});
      kernels::dispatch([=, count = directions, all = sums.data(), out = squares.data()]() LINEAMENT_KERNEL {
        for (Index y = 0; y < height; ++y) {
          for (const Scalar sign : {Scalar{1}, Scalar{-1}}) {
            kernels::vector_loop(width, [=, even = all + 2 * y * width, odd = all + 2 * (height + y) * width,
                                         to = out + (y * count + (sign > 0 ? k : (count - k) % count)) *
                                                        width](Index x) LINEAMENT_KERNEL {
              const Scalar real = even[x] - sign * odd[width + x];
              const Scalar imaginary = odd[x] + sign * even[width + x];
              to[x] = real * real + imaginary * imaginary;
            });
          }
        }
      });
    }
    kernels::square_roots(squares.data(), squares.size());
    return squares;
  }
};

}  // namespace lineament
