// Separable filtering, which resampling and smoothing share.
#pragma once

#include <algorithm>
#include <cmath>

#include <lineament/core/types.hpp>
#include <lineament/kernels/dispatch.hpp>

namespace lineament::detail {

/// out[x] = the sum over the taps of weights[tap] * in[tap * stride + x].
template <class Scalar>
struct Mix {
  const Scalar* in;
  Index stride;
  const Scalar* weights;
  Index taps;

  template <class Isa>
  LINEAMENT_KERNEL void into(Isa /*isa*/, Scalar* out, Index width) const {
    constexpr int lanes = Isa::template lanes<Scalar>;
    width >= lanes ? stretch<lanes>(out, width) : stretch<1>(out, width);
  }

 private:
  /// Two independent sums at a time. The last pair overlaps the one before it.
  template <int Lanes>
  LINEAMENT_KERNEL void stretch(Scalar* out, Index width) const {
    using Values = kernels::Pack<Scalar, Lanes>;
    for (Index x = 0; x < width; x += Index{2} * Lanes) {
      const Index left = std::min(x, width - Lanes);
      const Index right = std::min(x + Lanes, width - Lanes);
      Values left_sum = {};
      Values right_sum = {};
      for (Index tap = 0; tap < taps; ++tap) {
        Values values;
        kernels::load(values, in + tap * stride + left);
        left_sum += weights[tap] * values;
        kernels::load(values, in + tap * stride + right);
        right_sum += weights[tap] * values;
      }
      kernels::store(left_sum, out + left);
      kernels::store(right_sum, out + right);
    }
  }
};

/// How each of `outputs` lines is mixed from a run of the `inputs` lines.
template <class Scalar>
class Taps {
 public:
  /// weight(d) is for an input line whose centre is d input lines from that of the output, and is 0 from
  /// `radius` on. Taps outside the image are dropped and the rest add up to 1, so flat stays flat.
  template <class Weight>
  Taps(Index inputs, Index outputs, double radius, const Weight& weight)
      : weights_(std::min(inputs, static_cast<Index>(std::ceil(2 * radius))), outputs), first_(outputs) {
    const double step = static_cast<double>(inputs) / static_cast<double>(outputs);
    for (Index out = 0; out < outputs; ++out) {
      const double centre = (static_cast<double>(out) + 0.5) * step - 0.5;
      const Index first =
          std::min(static_cast<Index>(std::max(0.0, centre - radius + 1)), inputs - weights_.rows());
      Scalar total = 0;
      for (Index tap = 0; tap < weights_.rows(); ++tap) {
        const double distance = std::abs(static_cast<double>(first + tap) - centre);
        total += weights_(tap, out) = distance < radius ? static_cast<Scalar>(weight(distance)) : 0;
      }
      for (Index tap = 0; tap < weights_.rows(); ++tap) weights_(tap, out) *= 1 / total;
      first_[out] = first;
    }
  }

  [[nodiscard]] Plane<Scalar> mix_rows(const Plane<Scalar>& image) const {
    Plane<Scalar> result(first_.size(), image.cols());
    kernels::dispatch([in = image.data(), out = result.data(), width = image.cols(), rows = result.rows(),
                       weights = weights_.data(), taps = weights_.rows(),
                       first = first_.data()](auto isa) LINEAMENT_KERNEL {
      for (Index y = 0; y < rows; ++y) {
        Mix<Scalar>{in + first[y] * width, width, weights + y * taps, taps}.into(isa, out + y * width, width);
      }
    });
    return result;
  }

 private:
  Matrix<Scalar> weights_;
  Vector<Index> first_;
};

}  // namespace lineament::detail
