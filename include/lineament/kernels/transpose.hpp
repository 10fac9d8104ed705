// Transposition in squares that fit in registers.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <lineament/core/linkage.hpp>
#include <lineament/kernels/dispatch.hpp>

namespace lineament::kernels {

/// Interleaving the first half of the lines with the second, log2(Side) times, transposes a square.
template <class T, std::size_t... I>
LINEAMENT_KERNEL inline void transpose_square(const T* from, Index from_stride, T* to, Index to_stride,
                                              std::index_sequence<I...> /*lanes*/) {
  constexpr std::size_t side = sizeof...(I);
  struct Line {
    Pack<T, int{side}> values;
  };
  std::array<Line, side> lines;
  (load(lines[I].values, from + Index{I} * from_stride), ...);
  LINEAMENT_UNROLL(4)
  for (std::size_t round = 1; round < side; round *= 2) {
    const std::array<Line, side> before = lines;
    LINEAMENT_UNROLL(8)
    for (std::size_t i = 0; i < side / 2; ++i) {
      const auto& a = before[i].values;
      const auto& b = before[i + side / 2].values;
      shuffle<(I / 2 + I % 2 * side)...>(lines[2 * i].values, a, b);
      shuffle<(side / 2 + I / 2 + I % 2 * side)...>(lines[2 * i + 1].values, a, b);
    }
  }
  (store(lines[I].values, to + Index{I} * to_stride), ...);
}

/// For at least `Side` lines of at least `Side` values. The last squares overlap those before them.
template <Index Side, class T>
LINEAMENT_KERNEL inline void transpose_squares(const T* from, Index from_stride, Index lines, Index length,
                                               T* to, Index to_stride) {
  constexpr Index band = 16;  // lines read together, to fill whole cache lines of the result
  for (Index first = 0; first < lines; first += band) {
    for (Index along = 0; along < length; along += Side) {
      for (Index line = first; line < std::min(first + band, lines); line += Side) {
        const Index i = std::min(line, lines - Side);
        const Index k = std::min(along, length - Side);
        transpose_square(from + i * from_stride + k, from_stride, to + k * to_stride + i, to_stride,
                         std::make_index_sequence<std::size_t{Side}>{});
      }
    }
  }
}

/// to[k * to_stride + i] = from[i * from_stride + k], for `lines` values of i and `length` values of k.
template <class T>
void transpose(const T* from, Index from_stride, Index lines, Index length, T* to, Index to_stride) {
  dispatch([=](auto isa) LINEAMENT_KERNEL {
    // Only AVX-512 interleaves whole registers in one step.
    if constexpr (constexpr Index lanes = decltype(isa)::template lanes<T>; decltype(isa)::registers == 32) {
      if (std::min(lines, length) >= lanes)
        return transpose_squares<lanes>(from, from_stride, lines, length, to, to_stride);
    }
    if (std::min(lines, length) >= 4)
      return transpose_squares<4>(from, from_stride, lines, length, to, to_stride);
    for (Index i = 0; i < lines; ++i) {
      for (Index k = 0; k < length; ++k) to[k * to_stride + i] = from[i * from_stride + k];
    }
  });
}

/// The transpose of a plain Eigen matrix, in the same storage order.
template <class Dense>
Dense transposed(const Dense& matrix) {
  Dense result(matrix.cols(), matrix.rows());
  transpose(matrix.data(), matrix.innerSize(), matrix.outerSize(), matrix.innerSize(), result.data(),
            matrix.outerSize());
  return result;
}

LINEAMENT_INSTANCE(void transpose(const float*, Index, Index, Index, float*, Index));
LINEAMENT_INSTANCE(void transpose(const double*, Index, Index, Index, double*, Index));

}  // namespace lineament::kernels
