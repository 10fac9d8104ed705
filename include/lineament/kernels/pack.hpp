// The values of one vector register, and the operations on them that have no operator.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include <lineament/core/compiler.hpp>

#if !defined(LINEAMENT_GNU)
#include <lineament/kernels/plain_pack.hpp>
#endif

namespace lineament::kernels {

// LINEAMENT_AS<To>(pack) has the same bits. A function could not return them: see `Pack`.
#if defined(LINEAMENT_GNU)
#define LINEAMENT_AS reinterpret_cast

/// A compiler vector. Pass it by reference: by value, its calling convention depends on the flags.
template <class T, int Lanes>
using Pack [[gnu::vector_size(sizeof(T) * Lanes)]] = T;
#else
#define LINEAMENT_AS std::bit_cast

template <class T, int Lanes>
using Pack = PlainPack<T, Lanes>;
#endif

template <class Values, class T>
LINEAMENT_KERNEL inline void load(Values& values, const T* from) {
  std::memcpy(&values, from, sizeof values);
}

/// For values that are used several times: g++ tuned for AMD would load them again for each use.
template <class Values, class T>
LINEAMENT_KERNEL inline void load_once(Values& values, const T* from) {
  Values held;
  load(held, from);
#if defined(LINEAMENT_X86) && defined(LINEAMENT_GCC)
  asm("" : "+v"(held));
#endif
  values = held;
}

template <class Values, class T>
LINEAMENT_KERNEL inline void store(const Values& values, T* to) {
  std::memcpy(to, &values, sizeof values);
}

/// Picks lanes of `a` and `b`, which are numbered on from those of `a`.
template <std::size_t... Picked, class To, class From>
LINEAMENT_KERNEL inline void shuffle(To& to, const From& a, const From& b) {
#if defined(LINEAMENT_GNU) && (defined(__clang__) || __GNUC__ >= 12)
  to = __builtin_shufflevector(a, b, Picked...);
#else
  constexpr std::size_t lanes = sizeof a / sizeof a[0];
  to = To{(Picked < lanes ? a[Picked % lanes] : b[Picked % lanes])...};
#endif
}

/// Gives each lane the other's value.
template <class To, class From>
LINEAMENT_KERNEL inline void convert(To& to, const From& from) {
#if defined(LINEAMENT_GNU)
  to = __builtin_convertvector(from, To);
#else
  to = To::from([&](std::size_t lane) { return from[lane]; });
#endif
}

/// Begins to fetch a cache line. Unless this is inlined, g++ takes it to have no effect, and drops the call.
template <bool UsedOnce = false>
LINEAMENT_KERNEL inline void prefetch_line([[maybe_unused]] const void* address) {
#if defined(LINEAMENT_GNU)
  __builtin_prefetch(address, 0, UsedOnce ? 0 : 3);
#endif
}

}  // namespace lineament::kernels
