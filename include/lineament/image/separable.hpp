// Separable filtering, which resampling and smoothing share.
#pragma once

#include <algorithm>
#include <cmath>

#include <lineament/core/types.hpp>
#include <lineament/kernels/dispatch.hpp>
#include <lineament/kernels/transpose.hpp>

namespace lineament::detail {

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
      const Index first = std::min(static_cast<Index>(std::max(0.0, centre - radius + 1)), inputs - weights_.rows());
      Scalar total = 0;
      for (Index tap = 0; tap < weights_.rows(); ++tap) {
        const double distance = std::abs(static_cast<double>(first + tap) - centre);
        total += weights_(tap, out) = distance < radius ? static_cast<Scalar>(weight(distance)) : 0;
      }
      weights_.col(out) *= 1 / total;
      first_[out] = first;
    }
  }

  [[nodiscard]] Plane<Scalar> mix_rows(const Plane<Scalar>& image) const {
    Plane<Scalar> result(first_.size(), image.cols());
    kernels::dispatch([in = image.data(), out = result.data(), width = image.cols(), rows = result.rows(),
                       weights = weights_.data(), taps = weights_.rows(),
                       first = first_.data()](auto isa) LINEAMENT_KERNEL {
      constexpr int lanes = decltype(isa)::template lanes<Scalar>;
      for (Index y = 0; y < rows; ++y) {
        const Line line{in + first[y] * width, width, weights + y * taps, taps, out + y * width};
        if (width < lanes) {
          for (Index x = 0; x < width; ++x) line.template mix<1>(x);
        } else {  // the last vector overlaps the one before it
          for (Index x = 0; x < width; x += lanes) line.template mix<lanes>(std::min(x, width - lanes));
        }
      }
    });
    return result;
  }

 private:
  struct Line {
    const Scalar* in;
    Index stride;
    const Scalar* weights;
    Index taps;
    Scalar* out;

    template <int Lanes>
    LINEAMENT_KERNEL void mix(Index x) const {
      kernels::Pack<Scalar, Lanes> sum = {};
      for (Index tap = 0; tap < taps; ++tap) {
        kernels::Pack<Scalar, Lanes> values;
        kernels::load(values, in + tap * stride + x);
        sum += weights[tap] * values;
      }
      kernels::store(sum, out + x);
    }
  };

  Matrix<Scalar> weights_;
  Vector<Index> first_;
};

/// Columns are filtered as the rows of the transpose, so that both passes run along the vector lanes.
template <class Scalar>
Plane<Scalar> filter_separably(const Plane<Scalar>& image, const Taps<Scalar>& across, const Taps<Scalar>& down) {
  return kernels::transposed(across.mix_rows(kernels::transposed(down.mix_rows(image))));
}

}  // namespace lineament::detail
