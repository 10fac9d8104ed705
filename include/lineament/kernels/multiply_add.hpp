// sum += a * b, rounded once where the instruction set can. Left to itself, a compiler fuses in some loops
// and not in others, so equal templates would get unequal scores.
#pragma once

#include <lineament/kernels/dispatch.hpp>

#if defined(LINEAMENT_X86)
#include <immintrin.h>
#elif defined(LINEAMENT_NEON) && defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace lineament::kernels {

template <class Values>
LINEAMENT_KERNEL inline void multiply_add(Values& sum, const Values& a, const Values& b) {
  sum += a * b;
}

template <class Values, class T>
LINEAMENT_KERNEL inline void broadcast(Values& values, T value) {
  values = value - Values{};
}

// NOLINTBEGIN(portability-simd-intrinsics)
#if defined(LINEAMENT_X86)
#if defined(__FMA__)
inline void multiply_add(Pack<float, 4>& sum, const Pack<float, 4>& a, const Pack<float, 4>& b) {
  sum = _mm_fmadd_ps(a, b, sum);
}

inline void multiply_add(Pack<double, 2>& sum, const Pack<double, 2>& a, const Pack<double, 2>& b) {
  sum = _mm_fmadd_pd(a, b, sum);
}
#endif

[[gnu::target(LINEAMENT_AVX2)]] inline void multiply_add(Pack<float, 8>& sum, const Pack<float, 8>& a,
                                                         const Pack<float, 8>& b) {
  sum = _mm256_fmadd_ps(a, b, sum);
}

[[gnu::target(LINEAMENT_AVX2)]] inline void multiply_add(Pack<double, 4>& sum, const Pack<double, 4>& a,
                                                         const Pack<double, 4>& b) {
  sum = _mm256_fmadd_pd(a, b, sum);
}

[[gnu::target(LINEAMENT_AVX512)]] inline void multiply_add(Pack<float, 16>& sum, const Pack<float, 16>& a,
                                                           const Pack<float, 16>& b) {
  sum = _mm512_fmadd_ps(a, b, sum);
}

[[gnu::target(LINEAMENT_AVX512)]] inline void multiply_add(Pack<double, 8>& sum, const Pack<double, 8>& a,
                                                           const Pack<double, 8>& b) {
  sum = _mm512_fmadd_pd(a, b, sum);
}

// Without -march, g++ would fill these one lane at a time.
[[gnu::target(LINEAMENT_AVX512)]] inline void broadcast(Pack<float, 16>& values, float value) {
  values = _mm512_set1_ps(value);
}

[[gnu::target(LINEAMENT_AVX512)]] inline void broadcast(Pack<double, 8>& values, double value) {
  values = _mm512_set1_pd(value);
}
#elif defined(LINEAMENT_NEON) && defined(__aarch64__)
inline void multiply_add(Pack<float, 4>& sum, const Pack<float, 4>& a, const Pack<float, 4>& b) {
  sum = vfmaq_f32(sum, a, b);
}

inline void multiply_add(Pack<double, 2>& sum, const Pack<double, 2>& a, const Pack<double, 2>& b) {
  sum = vfmaq_f64(sum, a, b);
}
#endif
// NOLINTEND(portability-simd-intrinsics)

}  // namespace lineament::kernels
