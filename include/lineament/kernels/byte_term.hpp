// The primitive of the integer format: each 32-bit lane gains the inner product of four signed bytes.
#pragma once

#include <cstdint>

#include <lineament/kernels/dispatch.hpp>

#if defined(LINEAMENT_X86)
#include <immintrin.h>
#elif defined(LINEAMENT_NEON)
#include <arm_neon.h>
#endif

namespace lineament::kernels {

/// Four signed bytes as an operand; a sum modulo 2^32 as a result.
using Quad = std::uint32_t;

// NOLINTBEGIN(portability-simd-intrinsics)

/// Bytes lie in -127...127, so two products always fit in 16 bits.
struct ByteTerm {
  /// What `add` puts on a sum beyond the product, given the total of the right bytes.
  static Quad excess(std::int32_t total) {
    return active_set() == InstructionSet::avx512_vnni ? 128 * static_cast<Quad>(total) : 0;
  }

#if defined(LINEAMENT_X86)
  [[gnu::target(LINEAMENT_AVX512)]] static void add(Isa<64> /*isa*/, Pack<Quad, 16>& sum,
                                                    const Pack<Quad, 16>& a, Quad b) {
    const auto unsigned_a = reinterpret_cast<__m512i>(a ^ 0x80808080U);
    sum = reinterpret_cast<Pack<Quad, 16>>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sum), unsigned_a,
                                                               _mm512_set1_epi32(static_cast<int>(b))));
  }

  /// a b = |a| (b sign a), which suits the unsigned-by-signed multiplier.
  [[gnu::target(LINEAMENT_AVX2)]] static void add(Isa<32> /*isa*/, Pack<Quad, 8>& sum, const Pack<Quad, 8>& a,
                                                  Quad b) {
    const auto bytes = reinterpret_cast<__m256i>(a);
    const __m256i pairs = _mm256_maddubs_epi16(
        _mm256_abs_epi8(bytes), _mm256_sign_epi8(_mm256_set1_epi32(static_cast<int>(b)), bytes));
    sum += reinterpret_cast<Pack<Quad, 8>>(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
  }
#endif

  LINEAMENT_KERNEL static void add(Isa<16> /*isa*/, Pack<Quad, 4>& sum, const Pack<Quad, 4>& a, Quad b) {
    const Pack<Quad, 4> repeated{b, b, b, b};
#if defined(LINEAMENT_NEON) && defined(__ARM_FEATURE_DOTPROD)
    sum = reinterpret_cast<Pack<Quad, 4>>(vdotq_s32(reinterpret_cast<int32x4_t>(sum),
                                                    reinterpret_cast<int8x16_t>(a),
                                                    reinterpret_cast<int8x16_t>(repeated)));
#elif defined(LINEAMENT_NEON)
    const auto bytes = reinterpret_cast<int8x16_t>(a);
    const int8x8_t right = vget_low_s8(reinterpret_cast<int8x16_t>(repeated));
    const int16x8_t low = vmull_s8(vget_low_s8(bytes), right);
    const int16x8_t high = vmull_s8(vget_high_s8(bytes), right);
    const int16x8_t pairs = vcombine_s16(vpadd_s16(vget_low_s16(low), vget_high_s16(low)),
                                         vpadd_s16(vget_low_s16(high), vget_high_s16(high)));
    sum = reinterpret_cast<Pack<Quad, 4>>(vpadalq_s16(reinterpret_cast<int32x4_t>(sum), pairs));
#else
    // Shifts spread the even and the odd bytes over 16-bit lanes, and then the pairs over 32-bit lanes.
    using Shorts = Pack<std::int16_t, 8>;
    using Ints = Pack<std::int32_t, 4>;
    const auto even = [](const Pack<Quad, 4>& quads) { return LINEAMENT_AS<Shorts>(quads << 8) >> 8; };
    const auto odd = [](const Pack<Quad, 4>& quads) { return LINEAMENT_AS<Shorts>(quads) >> 8; };
    const auto pairs = LINEAMENT_AS<Pack<Quad, 4>>(even(a) * even(repeated) + odd(a) * odd(repeated));
    sum += LINEAMENT_AS<Pack<Quad, 4>>((LINEAMENT_AS<Ints>(pairs << 16) >> 16) +
                                       (LINEAMENT_AS<Ints>(pairs) >> 16));
#endif
  }
};

// NOLINTEND(portability-simd-intrinsics)

}  // namespace lineament::kernels
