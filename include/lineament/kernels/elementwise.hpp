// Functions of each value of an array, for those that compilers will not vectorise by themselves.
#pragma once

#include <cstring>
#include <limits>
#include <type_traits>

#include <lineament/kernels/inverse_root.hpp>

namespace lineament::kernels {

/// Calls change(values, more...) on the same whole vector of each array, and stores the first. The last
/// vector is filled up with zeros, so a result does not depend on its place.
template <class Scalar, class Change, class... More>
void transform(Scalar* values, Index count, Change change, const More*... more) {
  dispatch([=](auto isa) LINEAMENT_KERNEL {
    constexpr Index lanes = decltype(isa)::template lanes<Scalar>;
    struct Loaded {
      Pack<Scalar, lanes> pack = {};
      LINEAMENT_KERNEL Loaded(const Scalar* from, std::size_t bytes) { std::memcpy(&pack, from, bytes); }
    };
    const auto step = [=](Index i, Index length) LINEAMENT_KERNEL {
      const std::size_t bytes = detail::to_size(length) * sizeof(Scalar);
      Loaded first(values + i, bytes);
      change(first.pack, Loaded(more + i, bytes).pack...);
      std::memcpy(values + i, &first.pack, bytes);
    };
    Index i = 0;
    for (; i + lanes <= count; i += lanes) step(i, lanes);
    if (i < count) step(i, count - i);
  });
}

/// Operations on the lanes of a compiler vector.
template <class Values>
struct Lanes {
  using Scalar = std::remove_cvref_t<decltype(Values{}[0])>;
  static constexpr int count = sizeof(Values) / sizeof(Scalar);
  using Masks = Pack<Bits<Scalar>, count>;

  /// max(x, 0).
  LINEAMENT_KERNEL static void rectify(Values& x) {
    const auto bits = LINEAMENT_AS<Masks>(x);
    x = LINEAMENT_AS<Values>(bits & ~(bits >> std::numeric_limits<Bits<Scalar>>::digits));
  }

  /// x / sqrt(square), and 0 where both are 0.
  LINEAMENT_KERNEL static void over_root(Values& x, const Values& square) {
    Values inverse;
    InverseRoot<Scalar, count>::exact(inverse, square + std::numeric_limits<Scalar>::min());
    x *= inverse;
  }
};

/// Negative values give 0.
template <class Scalar>
void square_roots(Scalar* values, Index count) {
  transform(values, count, []<class Values>(Values& x) LINEAMENT_KERNEL {
    Lanes<Values>::rectify(x);
    Lanes<Values>::over_root(x, x);
  });
}

}  // namespace lineament::kernels
