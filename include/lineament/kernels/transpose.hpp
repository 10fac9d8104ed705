// Transposition in blocks of 4 by 4, which every instruction set does in registers.
#pragma once

#include <algorithm>

#include <lineament/kernels/dispatch.hpp>

namespace lineament::kernels {

template <class T>
LINEAMENT_KERNEL inline void transpose_4x4(const T* from, Index from_stride, T* to, Index to_stride) {
  using Four = Pack<T, 4>;
  Four a;
  Four b;
  Four c;
  Four d;
  load(a, from);
  load(b, from + from_stride);
  load(c, from + 2 * from_stride);
  load(d, from + 3 * from_stride);
  const Four ab_low{a[0], b[0], a[1], b[1]};
  const Four cd_low{c[0], d[0], c[1], d[1]};
  const Four ab_high{a[2], b[2], a[3], b[3]};
  const Four cd_high{c[2], d[2], c[3], d[3]};
  store(Four{ab_low[0], ab_low[1], cd_low[0], cd_low[1]}, to);
  store(Four{ab_low[2], ab_low[3], cd_low[2], cd_low[3]}, to + to_stride);
  store(Four{ab_high[0], ab_high[1], cd_high[0], cd_high[1]}, to + 2 * to_stride);
  store(Four{ab_high[2], ab_high[3], cd_high[2], cd_high[3]}, to + 3 * to_stride);
}

/// to[k * to_stride + i] = from[i * from_stride + k], for `lines` values of i and `length` values of k.
template <class T>
void transpose(const T* from, Index from_stride, Index lines, Index length, T* to, Index to_stride) {
  constexpr Index band = 16;  // lines read together, to fill whole cache lines of the result
  for (Index first = 0; first < lines; first += band) {
    const Index end = std::min(first + band, lines);
    for (Index k = 0; k < length; k += 4) {
      Index i = first;
      for (; i + 4 <= end && k + 4 <= length; i += 4) {
        transpose_4x4(from + i * from_stride + k, from_stride, to + k * to_stride + i, to_stride);
      }
      for (; i < end; ++i) {
        for (Index rest = k; rest < std::min(k + 4, length); ++rest) {
          to[rest * to_stride + i] = from[i * from_stride + rest];
        }
      }
    }
  }
}

/// The transpose of a plain Eigen matrix, in the same storage order.
template <class Dense>
Dense transposed(const Dense& matrix) {
  Dense result(matrix.cols(), matrix.rows());
  transpose(matrix.data(), matrix.innerSize(), matrix.outerSize(), matrix.innerSize(), result.data(),
            matrix.outerSize());
  return result;
}

}  // namespace lineament::kernels
