// Histograms of gradients around given points, as in SIFT (Lowe 2004).
#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include <lineament/features/cell_map.hpp>

namespace lineament {

/// Each gradient is written as a sum of the two nearest of 8 directions, clockwise from the right.
struct GradientCells {
  CellGrid grid{4, 4};  ///< The cells round each point.

  static constexpr int channels = 8;  ///< The values in a cell.

  /// The pixels at each edge of an image that only serve as neighbours.
  static constexpr Index margin = 1;

  /// Of one descriptor.
  [[nodiscard]] Index length() const { return CellMap<channels>::length(grid); }

  /// A unit column for each point.
  [[nodiscard]] Matrix<float> describe(const Plane<float>& image, const Shape& points) const {
    return CellMap<channels>(responses(image), margin).describe(points, grid);
  }

  /// Where each value of a descriptor is found in that of the mirror image.
  [[nodiscard]] std::vector<Index> mirror() const {
    return CellMap<channels>::mirror(grid, [](Index direction) { return (12 - direction) % channels; });
  }

  /// Summed over 2x2 pixels. Gradients are central differences.
  static Plane<float> responses(const Plane<float>& image) {
    const Index rows = std::max<Index>(image.rows() / 2 - margin, 0);
    const Index columns = std::max<Index>(image.cols() / 2 - margin, 0);
    Plane<float> planar(channels, 2 * columns);
    Plane<float> result(rows, channels * columns);
    for (Index y = 0; y < rows; ++y) {
      add_two_rows(&image(2 * y + 1, 1), image.cols(), planar);
      kernels::dispatch([columns, from = planar.data(), to = &result(y, 0)]() LINEAMENT_KERNEL {
        kernels::repeatable_loop<16>(columns, [=](Index x) LINEAMENT_KERNEL {
          LINEAMENT_UNROLL(8)
          for (Index k = 0; k < channels; ++k)
            to[channels * x + k] = from[2 * (k * columns + x)] + from[2 * (k * columns + x) + 1];
        });
      });
    }
    return result;
  }

 private:
  /// A gradient (x, y) holds |x| - |y| of its nearest axis, and sqrt(2) min(|x|, |y|) of its diagonal.
  static void add_two_rows(const float* first, Index stride, Plane<float>& sums) {
    kernels::dispatch([=, out = sums.data(), width = sums.cols()]() LINEAMENT_KERNEL {
      kernels::repeatable_loop<16>(width, [=](Index i) LINEAMENT_KERNEL {
        const auto amounts = [=](const float* pixel) LINEAMENT_KERNEL {
          const auto positive = [](float value) LINEAMENT_KERNEL { return value + std::abs(value); };
          const float x = pixel[1] - pixel[-1];
          const float y = pixel[stride] - pixel[-stride];
          const float sum = (x + y) * std::numbers::sqrt2_v<float> / 2;
          const float gap = (y - x) * std::numbers::sqrt2_v<float> / 2;
          return std::array{positive(x - std::abs(y)),  positive(sum - std::abs(gap)),
                            positive(y - std::abs(x)),  positive(gap - std::abs(sum)),
                            positive(-x - std::abs(y)), positive(-sum - std::abs(gap)),
                            positive(-y - std::abs(x)), positive(-gap - std::abs(sum))};
        };
        const auto upper = amounts(first + i);
        const auto lower = amounts(first + i + stride);
        LINEAMENT_UNROLL(8)
        for (std::size_t k = 0; k < channels; ++k)
          out[static_cast<Index>(k) * width + i] = upper[k] + lower[k];
      });
    });
  }
};

}  // namespace lineament
