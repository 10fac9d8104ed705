// Histograms of uniform local binary patterns (Ojala et al. 2002; Ahonen et al. 2006).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

#include <lineament/kernels/dispatch.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Each pixel gets a bit for each of eight points on a circle round it: 1 unless the point is darker. The
/// 58 codes with at most two changes round the circle have a bin each, and the rest share one. The result
/// is a histogram for each radius and cell, row by row; those of one radius add up to 1 / radii.size().
struct LbpHistograms {
  std::vector<Index> radii{1, 2, 4};  ///< Each adds its own histograms.
  Size cells{3, 4};                   ///< Each has a histogram.

  /// Square roots make it a unit vector for `Cosine` or `Euclidean`. Turn this off for `ChiSquare`.
  bool square_root = true;

  static constexpr Index bins = 59;  ///< One for each uniform pattern, and one for the rest.

  static std::string tag() { return "lbp"; }

  template <class Scalar>
  [[nodiscard]] Vector<Scalar> describe(const Plane<Scalar>& image) const {
    require_fit({image.cols(), image.rows()});
    kernels::require_finite(image.data(), image.size());
    const Index length = bins * cells.area();
    Vector<Scalar> result(length * std::ssize(radii));
    for (Index i = 0; i < std::ssize(radii); ++i) {
      const Plane<std::uint8_t> patterns = codes(image, detail::at(radii, i));
      result.segment(i * length, length) =
          count(patterns).template cast<Scalar>() / static_cast<Scalar>(patterns.size() * std::ssize(radii));
    }
    if (square_root) result = result.cwiseSqrt();
    return result;
  }

  void save(Writer& out) const { out.write(radii, cells, square_root); }
  static LbpHistograms load(Reader& in) {
    return {in.read<std::vector<Index>>(), in.read<Size>(), in.read<bool>()};
  }

 private:
  static constexpr std::array<std::uint8_t, 256> bin_of = [] {
    std::array<std::uint8_t, 256> table{};
    std::uint8_t next = 0;
    for (unsigned code = 0; code < table.size(); ++code) {
      const unsigned changes = code ^ std::rotr(static_cast<std::uint8_t>(code), 1);
      table[code] = std::popcount(changes) <= 2 ? next++ : std::uint8_t{bins - 1};
    }
    return table;
  }();

  void require_fit(Size image) const {
    detail::require(!radii.empty() && cells.width >= 1 && cells.height >= 1,
                    "expected at least one radius and one cell, got ", radii.size(), " and ", cells);
    for (const Index radius : radii) {
      detail::require(radius >= 1, "expected a radius of at least 1, got ", radius);
      detail::require(
          radius <= (image.width - cells.width) / 2 && radius <= (image.height - cells.height) / 2, "a ",
          image, " image is too small for ", cells, " cells at radius ", radius, ": put a Resize first");
    }
  }

  /// The code of each pixel whose circle lies inside the image. Diagonal points are bilinear.
  template <class Scalar>
  static Plane<std::uint8_t> codes(const Plane<Scalar>& image, Index radius) {
    const double diagonal = static_cast<double>(radius) / std::numbers::sqrt2;
    const auto whole = static_cast<Index>(diagonal);
    const auto t = static_cast<Scalar>(diagonal - static_cast<double>(whole));
    constexpr auto tie = static_cast<Scalar>(1e-5);  // so that rounding cannot make a flat patch a pattern

    // Rows run on into each other, margins and all, to give the vector loop one long stretch.
    Plane<std::uint8_t> wide(image.rows() - 2 * radius, image.cols());
    kernels::dispatch([=, centres = &image(radius, radius), down = image.cols(), out = wide.data(),
                       length = wide.size() - 2 * radius]() LINEAMENT_KERNEL {
      kernels::vector_loop(length, [=](Index i) LINEAMENT_KERNEL {
        const Scalar* pixel = centres + i;
        const Scalar level = *pixel - tie;
        const auto straight = [=](Index step) LINEAMENT_KERNEL { return int{pixel[radius * step] >= level}; };
        const auto slanted = [=](Index x, Index y) LINEAMENT_KERNEL {
          const Scalar* corner = pixel + whole * (x + y);
          return int{(1 - t) * (1 - t) * corner[0] + t * (1 - t) * (corner[x] + corner[y]) +
                         t * t * corner[x + y] >=
                     level};
        };
        out[i] = static_cast<std::uint8_t>(
            straight(1) | slanted(1, down) << 1 | straight(down) << 2 | slanted(-1, down) << 3 |
            straight(-1) << 4 | slanted(-1, -down) << 5 | straight(-down) << 6 | slanted(1, -down) << 7);
      });
    });
    Plane<std::uint8_t> inner(wide.rows(), wide.cols() - 2 * radius);
    for (Index y = 0; y < inner.rows(); ++y) std::copy_n(&wide(y, 0), inner.cols(), &inner(y, 0));
    return inner;
  }

  [[nodiscard]] Vector<int> count(const Plane<std::uint8_t>& patterns) const {
    const Vector<Index> column_offset = Vector<Index>::NullaryExpr(
        patterns.cols(), [&](Index x) { return x * cells.width / patterns.cols() * bins; });
    Vector<int> counts = Vector<int>::Zero(bins * cells.area());
    for (Index y = 0; y < patterns.rows(); ++y) {
      int* const row_of_cells = &counts[y * cells.height / patterns.rows() * cells.width * bins];
      for (Index x = 0; x < patterns.cols(); ++x) ++row_of_cells[column_offset[x] + bin_of[patterns(y, x)]];
    }
    return counts;
  }
};

}  // namespace lineament
