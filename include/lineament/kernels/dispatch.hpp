// Run-time choice of instruction set. A kernel is written once, on raw pointers and compiler vectors, and
// is inlined into one wrapper per set. Eigen stays outside: it must not be compiled for two sets at once.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <string_view>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>
#include <lineament/kernels/pack.hpp>

#if defined(LINEAMENT_X86)
#define LINEAMENT_AVX2 "avx2,fma"
#define LINEAMENT_AVX512 "avx2,fma,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni"
#endif

namespace lineament::kernels {

/// `baseline` is what the compiler's flags give: SSE2 on x86-64, and NEON on AArch64.
enum class InstructionSet { baseline, avx2, avx512_vnni };

constexpr std::string_view name_of(InstructionSet set) {
  if (set == InstructionSet::avx512_vnni) return "AVX-512 with VNNI";
  if (set == InstructionSet::avx2) return "AVX2";
#if defined(LINEAMENT_NEON)
  return "NEON";
#else
  return "baseline";
#endif
}

/// The best that this processor runs. It runs those before it too.
inline InstructionSet best_set() {
#if defined(LINEAMENT_X86)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return InstructionSet::baseline;
  const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni");
  return wide ? InstructionSet::avx512_vnni : InstructionSet::avx2;
#else
  return InstructionSet::baseline;
#endif
}

/// Those that this processor runs, best last.
inline std::span<const InstructionSet> supported_sets() {
  static constexpr std::array sets{InstructionSet::baseline, InstructionSet::avx2,
                                   InstructionSet::avx512_vnni};
  return {sets.data(), static_cast<std::size_t>(best_set()) + 1};
}

/// The set in use: the best, unless a test or benchmark stores another of `supported_sets()`.
LINEAMENT_NOINLINE inline std::atomic<InstructionSet>& active_set() {
  static std::atomic<InstructionSet> set = best_set();
  return set;
}

/// What a kernel knows of its instruction set: the bytes in a vector register.
template <int Bytes>
struct Isa {
  template <class T>
  static constexpr int lanes = Bytes / static_cast<int>(sizeof(T));

  static constexpr int registers = Bytes == 64 ? 32 : 16;
};

/// A kernel that has no use for its `Isa` takes none, and is then instantiated once for all the sets.
template <int Bytes, class Kernel>
LINEAMENT_KERNEL inline auto call(const Kernel& kernel) {
  if constexpr (requires { kernel(); }) {
    return kernel();
  } else {
    return kernel(Isa<Bytes>{});
  }
}

template <class Kernel>
LINEAMENT_FLATTEN auto run_baseline(const Kernel& kernel) {
  return call<16>(kernel);
}

#if defined(LINEAMENT_X86)
template <class Kernel>
[[gnu::target(LINEAMENT_AVX2), gnu::flatten]] auto run_avx2(const Kernel& kernel) {
  return call<32>(kernel);
}

template <class Kernel>
[[gnu::target(LINEAMENT_AVX512), gnu::flatten]] auto run_avx512(const Kernel& kernel) {
  return call<64>(kernel);
}
#endif

/// Calls kernel(isa) or kernel(), compiled for the active instruction set.
template <class Kernel>
auto dispatch(const Kernel& kernel) {
#if defined(LINEAMENT_X86)
  const InstructionSet set = active_set().load(std::memory_order_relaxed);
  if (set == InstructionSet::avx512_vnni) return run_avx512(kernel);
  if (set == InstructionSet::avx2) return run_avx2(kernel);
#endif
  return run_baseline(kernel);
}

/// Calls step(first), ..., step(first + length - 1) as vector code. The compiler must be able to see that the
/// length is whole vectors, since at -O2 g++ vectorises no loop that would leave a remainder.
template <class Step>
LINEAMENT_KERNEL inline void whole_vectors(Index first, Index length, const Step& step) {
#if defined(LINEAMENT_GCC)
#pragma GCC ivdep
#endif
  for (Index i = 0; i < length; ++i) step(first + i);
}

/// Keeps g++ from hoisting a trip count out of an enclosing loop, where it would no longer be known to be
/// whole.
LINEAMENT_KERNEL inline Index unhoisted(Index count) {
#if defined(LINEAMENT_GCC)
  if (!__builtin_constant_p(count)) asm volatile("" : "+r"(count));
#endif
  return count;
}

/// Calls step(0), ..., step(count - 1) as vector code. No step may read memory that another writes.
template <class Step>
LINEAMENT_KERNEL inline void vector_loop(Index count, Step step) {
  count = unhoisted(count);
  whole_vectors(0, count & -64, step);
  whole_vectors(count & -64, count & 48, step);
  whole_vectors(count & -16, count & 8, step);
  for (Index i = count & -8; i < count; ++i) step(i);
}

/// As `vector_loop`, for a count of at least `Width`, and steps that may be repeated: the last vectors
/// overlap those before. It takes a quarter of the code, and so of the time to compile.
template <Index Width, class Step>
LINEAMENT_KERNEL inline void overlapping_loop(Index count, Step step) {
  LINEAMENT_UNROLL(1)
  for (Index done = 0; done < count;) {
    const Index first = std::min(done, count - Width);
    const Index length = unhoisted(count - first) & -Width;
    whole_vectors(first, length, step);
    done = first + length;
  }
}

/// As `overlapping_loop`, for any count. One below `Width` is not vectorised.
template <Index Width, class Step>
LINEAMENT_KERNEL inline void repeatable_loop(Index count, Step step) {
  if (count >= Width) return overlapping_loop<Width>(count, step);
  LINEAMENT_UNROLL(1)
  for (Index i = 0; i < count; ++i) step(i);
}

}  // namespace lineament::kernels
