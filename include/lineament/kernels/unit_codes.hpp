// Unit vectors in 8 bits with one fixed scale, so that their sums and products are exact, in any order.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <lineament/kernels/dispatch.hpp>

namespace lineament::kernels {

/// For vectors whose values are all of about one size: five times their root mean square fits.
struct UnitCodes {
  Index length;  // a multiple of 64

  [[nodiscard]] double scale() const { return 25 * std::sqrt(static_cast<double>(length)); }

  /// Of the values times the gain. It is too little work to be worth a copy for each instruction set.
  template <class Value>
  void round(const Value* values, std::int8_t* codes, double gain = 1) const {
    whole_vectors(0, length & -64,
                  [=, factor = static_cast<float>(gain * scale())](Index i) LINEAMENT_KERNEL {
                    const float value = factor * static_cast<float>(values[i]);
                    codes[i] = static_cast<std::int8_t>(
                        std::clamp(static_cast<int>(value + std::copysign(0.5F, value)), -127, 127));
                  });
  }

  /// The product of the vectors that two runs of codes stand for.
  [[nodiscard]] double product(const std::int8_t* a, const std::int8_t* b) const {
    return product_from(dispatch([=, count = length]() LINEAMENT_KERNEL {
      std::int32_t sum = 0;
      whole_vectors(0, count & -64, [=, &sum](Index i) LINEAMENT_KERNEL { sum += a[i] * b[i]; });
      return sum;
    }));
  }

  [[nodiscard]] double product_from(std::int32_t sum) const { return sum / (scale() * scale()); }
};

}  // namespace lineament::kernels
