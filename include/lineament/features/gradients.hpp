// Histograms of oriented gradients (Dalal and Triggs 2005).
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <lineament/features/pooling.hpp>
#include <lineament/kernels/elementwise.hpp>

namespace lineament {

/// Each gradient is written as a sum of the two nearest of the `directions`, which go round the whole circle.
/// For each grid of cells, the result has the square roots of the pooled amounts, as a unit vector.
struct GradientHistograms {
  std::vector<Size> grids{{8, 8}};  ///< Each adds a histogram for each of its cells.
  Index directions = 12;            ///< The bins of a histogram.

  static std::string tag() { return "gradients"; }

  template <class Scalar>
  [[nodiscard]] Vector<Scalar> describe(const Plane<Scalar>& image) const {
    detail::require(!grids.empty() && directions >= 4 && directions <= 64 && directions % 2 == 0,
                    "expected a grid, and an even number of directions from 4 to 64, got ", directions);
    detail::require(image.rows() >= 3 && image.cols() >= 3, "expected an image of at least 3x3, got ",
                    Size{image.cols(), image.rows()});
    kernels::require_finite(image.data(), image.size());
    const Plane<Scalar> responses = channels(image);
    Vector<Scalar> result;
    for (const Size cells : grids) {
      Vector<Scalar> part = detail::pool(responses, directions, cells);
      kernels::square_roots(part.data(), part.size());
      kernels::normalise(part.data(), part.size());
      detail::append(result, part);
    }
    return result;
  }

  void save(Writer& out) const { out.write(grids, directions); }
  static GradientHistograms load(Reader& in) { return {in.read<std::vector<Size>>(), in.read<Index>()}; }

 private:
  /// The amount of a unit direction u in a gradient g is max(0, g . u - |g x u| / tan(the angle between
  /// directions)). Gradients are central differences, with the edge pixels repeated.
  template <class Scalar>
  [[nodiscard]] Plane<Scalar> channels(const Plane<Scalar>& image) const {
    const double step = 2 * std::numbers::pi / static_cast<double>(directions);
    std::vector<std::pair<Scalar, Scalar>> units;
    for (Index k = 0; k < directions / 2; ++k)
      units.emplace_back(static_cast<Scalar>(std::cos(step * static_cast<double>(k))),
                         static_cast<Scalar>(std::sin(step * static_cast<double>(k))));
    Plane<Scalar> slopes(image.rows(), image.cols());
    Plane<Scalar> result(image.rows(), directions * image.cols());
    kernels::dispatch([in = image.data(), across = slopes.data(), out = result.data(), rows = image.rows(),
                       width = image.cols(), half = directions / 2, unit = units.data(),
                       cotangent = static_cast<Scalar>(1 / std::tan(step))]() LINEAMENT_KERNEL {
      kernels::vector_loop(rows * width - 2,
                           [=](Index i) LINEAMENT_KERNEL { across[i + 1] = in[i + 2] - in[i]; });
      for (Index first = 0, last = width - 1; first < rows * width; first += width, last += width) {
        across[first] = in[first + 1] - in[first];
        across[last] = in[last] - in[last - 1];
      }
      for (Index y = 0; y < rows; ++y) {
        for (Index k = 0; k < half; ++k) {
          kernels::vector_loop(width,
                               [=, gx = across + y * width, above = in + std::max<Index>(y - 1, 0) * width,
                                below = in + std::min(y + 1, rows - 1) * width, cosine = unit[k].first,
                                sine = unit[k].second, to = out + (2 * half * y + k) * width](Index x)
                                   LINEAMENT_KERNEL {
                                     const Scalar gy = below[x] - above[x];
                                     const Scalar along = gx[x] * cosine + gy * sine;
                                     const Scalar aside = cotangent * std::abs(gy * cosine - gx[x] * sine);
                                     // v + |v| is twice max(v, 0).
                                     to[x] = (along - aside) + std::abs(along - aside);
                                     to[half * width + x] = std::abs(along + aside) - (along + aside);
                                   });
        }
      }
    });
    return result;
  }
};

}  // namespace lineament
