// The floating-point terms that the tiles sum.
#pragma once

#include <limits>

#include <lineament/kernels/multiply_add.hpp>

namespace lineament::kernels {

struct ProductTerm {
  template <class Values, class T>
  LINEAMENT_KERNEL static void add(auto /*isa*/, Values& sum, const Values& a, T b) {
    Values factor;
    broadcast(factor, b);
    multiply_add(sum, a, factor);
  }
};

/// Summed directly: |a|^2 + |b|^2 - 2 a.b would cancel for just the near pairs that matter.
struct SquaredDifferenceTerm {
  template <class Values, class T>
  LINEAMENT_KERNEL static void add(auto /*isa*/, Values& sum, const Values& a, T b) {
    const Values difference = a - b;
    multiply_add(sum, difference, difference);
  }
};

/// (a - b)^2 / (a + b) for a, b >= 0, and 0 where both are 0.
struct ChiSquareTerm {
  template <class Values, class T>
  LINEAMENT_KERNEL static void add(auto /*isa*/, Values& sum, const Values& a, T b) {
    const Values difference = a - b;
    sum += difference * difference / (a + (b + std::numeric_limits<T>::min()));
  }
};

}  // namespace lineament::kernels
