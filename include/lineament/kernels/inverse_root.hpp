// 1 / sqrt(x) across vector lanes, for normal positive x. Compiler vectors have no root of their own.
#pragma once

#include <lineament/kernels/magnitude.hpp>

#if defined(LINEAMENT_X86)
#include <immintrin.h>
#endif

namespace lineament::kernels {

// NOLINTBEGIN(portability-simd-intrinsics)

template <class Scalar, int Lanes>
struct InverseRoot {
  using Values = Pack<Scalar, Lanes>;

  /// To 11 bits or more.
  LINEAMENT_KERNEL static void rough(Values& y, const Values& x) {
    if constexpr (has_instruction) {
      estimate(y, x);
    } else {  // halving the exponent's bits comes within 3.5%
      constexpr auto seed = static_cast<Bits<Scalar>>(sizeof(Scalar) == 4 ? 0x5f375a86 : 0x5fe6eb50c7b537a9);
      y = LINEAMENT_AS<Values>(seed - (LINEAMENT_AS<Pack<Bits<Scalar>, Lanes>>(x) >> 1));
      refine(y, x);
      refine(y, x);
    }
  }

  LINEAMENT_KERNEL static void exact(Values& y, const Values& x) {
    rough(y, x);
    refine(y, x);
    if constexpr (sizeof(Scalar) == 8) refine(y, x);
  }

 private:
  static constexpr bool has_instruction = sizeof(Scalar) == 4 && Lanes > 4;

  /// A Newton step, which doubles the digits.
  LINEAMENT_KERNEL static void refine(Values& y, const Values& x) { y += y / 2 * (1 - x * y * y); }

#if defined(LINEAMENT_X86)
  [[gnu::target(LINEAMENT_AVX512)]] static void estimate(Pack<float, 16>& y, const Pack<float, 16>& x) {
    y = _mm512_maskz_rsqrt14_ps(0xFFFF, x);
  }

  [[gnu::target(LINEAMENT_AVX2)]] static void estimate(Pack<float, 8>& y, const Pack<float, 8>& x) {
    y = _mm256_rsqrt_ps(x);
  }
#endif
};

// NOLINTEND(portability-simd-intrinsics)

}  // namespace lineament::kernels
