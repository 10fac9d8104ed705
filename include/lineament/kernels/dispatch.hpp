// Run-time choice of instruction set. A kernel is written once, on raw pointers and compiler vectors, and
// is inlined into one wrapper per set. Eigen stays outside: it must not be compiled for two sets at once.
#pragma once

#include <atomic>
#include <cstring>
#include <string_view>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

/// Marks a kernel's body and helpers, which get their instruction set from the wrapper that inlines them.
#define LINEAMENT_KERNEL __attribute__((always_inline))

#if defined(__x86_64__)
#define LINEAMENT_AVX2 "avx2,fma"
#define LINEAMENT_AVX512 "avx2,fma,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni"
#endif

namespace lineament::kernels {

/// `baseline` is what the compiler's flags give: SSE2 on x86-64, and NEON on AArch64.
enum class InstructionSet { baseline, avx2, avx512_vnni };

constexpr std::string_view name_of(InstructionSet set) {
  if (set == InstructionSet::avx512_vnni) return "AVX-512 with VNNI";
  if (set == InstructionSet::avx2) return "AVX2";
#if defined(__ARM_NEON)
  return "NEON";
#else
  return "baseline";
#endif
}

/// Those that this processor runs, best last.
inline std::vector<InstructionSet> supported_sets() {
  std::vector sets{InstructionSet::baseline};
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return sets;
  sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni")) {
    sets.push_back(InstructionSet::avx512_vnni);
  }
#endif
  return sets;
}

/// The set in use: the best, unless a test or benchmark stores another of `supported_sets()`.
inline std::atomic<InstructionSet>& active_set() {
  static std::atomic<InstructionSet> set = supported_sets().back();
  return set;
}

/// What a kernel knows of its instruction set: the bytes in a vector register.
template <int Bytes>
struct Isa {
  template <class T>
  static constexpr int lanes = Bytes / static_cast<int>(sizeof(T));

  static constexpr int registers = Bytes == 64 ? 32 : 16;
};

/// A compiler vector. Pass it by reference: by value, its calling convention depends on the flags.
template <class T, int Lanes>
using Pack [[gnu::vector_size(sizeof(T) * Lanes)]] = T;

template <class Values, class T>
LINEAMENT_KERNEL inline void load(Values& values, const T* from) {
  std::memcpy(&values, from, sizeof values);
}

/// For values that are used several times: g++ tuned for AMD would load them again for each use.
template <class Values, class T>
LINEAMENT_KERNEL inline void load_once(Values& values, const T* from) {
  Values held;
  load(held, from);
#if defined(__x86_64__) && !defined(__clang__)
  asm("" : "+v"(held));
#endif
  values = held;
}

template <class Values, class T>
LINEAMENT_KERNEL inline void store(const Values& values, T* to) {
  std::memcpy(to, &values, sizeof values);
}

template <class Kernel>
[[gnu::flatten]] auto run_baseline(const Kernel& kernel) {
  return kernel(Isa<16>{});
}

#if defined(__x86_64__)
template <class Kernel>
[[gnu::target(LINEAMENT_AVX2), gnu::flatten]] auto run_avx2(const Kernel& kernel) {
  return kernel(Isa<32>{});
}

template <class Kernel>
[[gnu::target(LINEAMENT_AVX512), gnu::flatten]] auto run_avx512(const Kernel& kernel) {
  return kernel(Isa<64>{});
}
#endif

/// Calls kernel(isa), compiled for the active instruction set.
template <class Kernel>
auto dispatch(const Kernel& kernel) {
#if defined(__x86_64__)
  const InstructionSet set = active_set().load(std::memory_order_relaxed);
  if (set == InstructionSet::avx512_vnni) return run_avx512(kernel);
  if (set == InstructionSet::avx2) return run_avx2(kernel);
#endif
  return run_baseline(kernel);
}

/// Calls step(0), ..., step(count - 1) as vector code. No step may read memory that another writes.
/// The trip counts are whole vectors, since at -O2 g++ vectorises no loop that would leave a remainder.
template <class Step>
LINEAMENT_KERNEL inline void vector_loop(Index count, Step step) {
  const auto stretch = [step](Index first, Index length) LINEAMENT_KERNEL {
#if !defined(__clang__)
#pragma GCC ivdep
#endif
    for (Index i = 0; i < length; ++i) step(first + i);
  };
#if !defined(__clang__)
  // Hoisted out of an enclosing loop, the trip counts would no longer be known to be whole.
  if (!__builtin_constant_p(count)) asm volatile("" : "+r"(count));
#endif
  stretch(0, count & -64);
  stretch(count & -64, count & 48);
  stretch(count & -16, count & 8);
  for (Index i = count & -8; i < count; ++i) step(i);
}

}  // namespace lineament::kernels
