// A compiler vector's operators in standard C++. Each is a short loop, which an optimiser vectorises.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include <lineament/core/compiler.hpp>

namespace lineament::kernels {

/// On either side of an operator, a single value stands for every lane.
#define LINEAMENT_LANEWISE(op)                                           \
  friend PlainPack operator op(const PlainPack& a, const PlainPack& b) { \
    return from([&](std::size_t lane) { return a[lane] op b[lane]; });   \
  }                                                                      \
  friend PlainPack operator op(const PlainPack& a, T b) {                \
    return from([&](std::size_t lane) { return a[lane] op b; });         \
  }                                                                      \
  friend PlainPack operator op(T a, const PlainPack& b) {                \
    return from([&](std::size_t lane) { return a op b[lane]; });         \
  }                                                                      \
  PlainPack& operator op##=(const auto& other) { return *this = *this op other; }

/// Only the operators that a kernel uses are instantiated, so floats need have no bits.
template <class T, int Lanes>
struct PlainPack {
  std::array<T, std::size_t{Lanes}> lanes;

  template <class Make>
  static PlainPack from(const Make& make) {
    PlainPack pack;
    for (std::size_t lane = 0; lane < pack.lanes.size(); ++lane)
      pack.lanes[lane] = static_cast<T>(make(lane));
    return pack;
  }

  T operator[](std::integral auto lane) const { return lanes[static_cast<std::size_t>(lane)]; }

  friend PlainPack operator~(const PlainPack& a) {
    return from([&](std::size_t lane) { return ~a[lane]; });
  }

  LINEAMENT_LANEWISE(+)
  LINEAMENT_LANEWISE(-)
  LINEAMENT_LANEWISE(*)
  LINEAMENT_LANEWISE(/)
  LINEAMENT_LANEWISE(&)
  LINEAMENT_LANEWISE(|)
  LINEAMENT_LANEWISE(^)
  LINEAMENT_LANEWISE(<<)
  LINEAMENT_LANEWISE(>>)
};

#undef LINEAMENT_LANEWISE

}  // namespace lineament::kernels
