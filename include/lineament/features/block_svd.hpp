// The singular values of an image's blocks: the "multi-module SVD" of Namachivayam and Karthikeyan (2014).
#pragma once

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/kernels/small_svd.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// For each size, the image is padded with zeros on the right and below and cut into square blocks. The
/// result joins the blocks' singular values, largest first within a block, and row by row over the image.
struct BlockSvd {
  std::vector<Index> blocks{8};  ///< The sides of the blocks. Each size adds its own values.

  /// Keeps a block's brightness, which is its first value, from drowning its texture.
  bool square_root = true;

  static std::string tag() { return "block-svd"; }

  template <class Scalar>
  [[nodiscard]] Vector<Scalar> describe(const Plane<Scalar>& image) const {
    detail::require(!blocks.empty(), "expected at least one block size");
    kernels::require_finite(image.data(), image.size());
    Index length = 0;
    for (const Index side : blocks) {
      detail::require(side >= 1 && side <= std::min(image.rows(), image.cols()),
                      "expected a block that fits in the ", Size{image.cols(), image.rows()}, " image, got ",
                      Size{side, side});
      length += side * detail::ceil_div(image.rows(), side) * detail::ceil_div(image.cols(), side);
    }
    Vector<Scalar> result(length);
    Scalar* next = result.data();
    for (const Index side : blocks) {
      const Matrix<Scalar> values = side == 6   ? values_of(image, std::integral_constant<Index, 6>{})
                                    : side == 8 ? values_of(image, std::integral_constant<Index, 8>{})
                                                : values_of(image, side);
      next = std::copy_n(values.data(), values.size(), next);
    }
    if (square_root) result = result.cwiseSqrt();
    return result;
  }

  void save(Writer& out) const { out.write(blocks, square_root); }
  static BlockSvd load(Reader& in) { return {in.read<std::vector<Index>>(), in.read<bool>()}; }

 private:
  template <class Scalar, class Side>
  static Matrix<Scalar> values_of(const Plane<Scalar>& image, Side side) {
    constexpr Index step = kernels::Panels<Scalar>::height;
    kernels::Panels<Scalar> panels;
    panels.resize(detail::ceil_div(image.rows(), side) * detail::ceil_div(image.cols(), side), side * side);
    Index number = 0;
    for (Index top = 0; top < image.rows(); top += side) {
      for (Index left = 0; left < image.cols(); left += side) {
        Scalar* const block = panels.row(number++);
        const auto copy = [&](Index height, Index width) {
          for (Index y = 0; y < height; ++y) {
            LINEAMENT_UNROLL(8)
            for (Index x = 0; x < width; ++x) block[(y * side + x) * step] = image(top + y, left + x);
          }
        };
        const Index height = std::min<Index>(side, image.rows() - top);
        left + side <= image.cols() ? copy(height, side) : copy(height, image.cols() - left);
      }
    }
    return kernels::singular_values(std::move(panels), side);
  }
};

}  // namespace lineament
