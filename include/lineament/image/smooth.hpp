// Gaussian smoothing.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <lineament/image/separable.hpp>
#include <lineament/image/view.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// The kernel reaches three sigmas to each side.
struct Smooth {
  /// In pixels. 0 changes nothing.
  double sigma = 1;

  static constexpr bool affine = true;
  static std::string tag() { return "smooth"; }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(const Plane<Scalar>& image) const {
    Plane<Scalar> result(image.rows(), image.cols());
    filter_into(image.data(), {image.cols(), image.rows()}, result.data());
    return result;
  }

  /// The same, from one buffer of the caller's to another.
  template <class Scalar>
  void filter_into(const Scalar* in, Size size, Scalar* out) const {
    detail::require(sigma >= 0 && sigma <= max_image_side, "expected a sigma from 0 to ", max_image_side,
                    ", got ", sigma);
    require_image_size(size);
    if (sigma == 0) return static_cast<void>(std::copy_n(in, size.area(), out));
    const auto reach = std::min(static_cast<Index>(std::ceil(3 * sigma)), std::max(size.height, size.width));
    Vector<Scalar> bell(2 * reach + 1);
    for (Index i = 0; i < bell.size(); ++i)
      bell[i] = static_cast<Scalar>(std::exp(-0.5 * std::pow(static_cast<double>(i - reach) / sigma, 2)));
    convolve(in, size, bell, out);
  }

  void save(Writer& out) const { out.write(sigma); }
  static Smooth load(Reader& in) { return {in.read<double>()}; }

 private:
  /// For each of `lines` positions, 1 over the part of the bell that falls inside the image.
  template <class Scalar>
  static Vector<Scalar> edge_gains(const Vector<Scalar>& bell, Index lines) {
    const Index reach = bell.size() / 2;
    Vector<Scalar> gains = Vector<Scalar>::Constant(lines, 1 / bell.sum());
    for (Index i = 0; i < std::min(reach, lines); ++i)
      gains[i] = gains[lines - 1 - i] =
          1 / bell.segment(reach - i, i + 1 + std::min(lines - 1 - i, reach)).sum();
    return gains;
  }

  /// Down into a line with zeros at both ends, and then along it. The passes are four rows apart, so that
  /// the second does not wait for the stores of the first.
  template <class Scalar>
  static void convolve(const Scalar* in, Size size, const Vector<Scalar>& bell, Scalar* out) {
    constexpr Index band = 4;
    const Index reach = bell.size() / 2;
    const Vector<Scalar> row_gains = edge_gains(bell, size.height);
    const Vector<Scalar> column_gains = edge_gains(bell, size.width);
    Plane<Scalar> lines = Plane<Scalar>::Zero(band, size.width + 2 * reach);
    kernels::dispatch([reach, in, out, rows = size.height, width = size.width, weights = bell.data(),
                       down = row_gains.data(), across = column_gains.data(),
                       padded = lines.data()](auto isa) LINEAMENT_KERNEL {
      const auto line = [=](Index y) LINEAMENT_KERNEL { return padded + y % band * (width + 2 * reach); };
      for (Index first = 0; first < rows; first += band) {
        const Index end = std::min(first + band, rows);
        for (Index y = first; y < end; ++y) {
          const Index top = std::max<Index>(y - reach, 0);
          const Index taps = std::min(y + reach + 1, rows) - top;
          detail::Mix<Scalar>{in + top * width, width, weights + reach + top - y, taps}.into(
              isa, line(y) + reach, width);
        }
        for (Index y = first; y < end; ++y) {
          const auto rescale = [across, gain = down[y]]<class Values>(Values& sums, Index x)
                                   LINEAMENT_KERNEL {
                                     Values gains;
                                     kernels::load(gains, across + x);
                                     sums *= gain * gains;
                                   };
          detail::Mix<Scalar>{line(y), 1, weights, 2 * reach + 1}.into(isa, out + y * width, width, rescale);
        }
      }
    });
  }
};

}  // namespace lineament
