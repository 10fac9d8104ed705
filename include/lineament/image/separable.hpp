// Separable filtering, which resampling and smoothing share.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <lineament/core/types.hpp>
#include <lineament/kernels/dispatch.hpp>

namespace lineament::detail {

struct AsSummed {
  template <class Values>
  LINEAMENT_KERNEL void operator()(Values& /*sums*/, Index /*x*/) const {}
};

/// out[x] = the sum over the taps of weights[tap] * in[tap * stride + x].
template <class Scalar>
struct Mix {
  const Scalar* in;
  Index stride;
  const Scalar* weights;
  Index taps;

  /// finish(sums, x) may change the sums from x on, before they are stored.
  template <class Isa, class Finish = AsSummed>
  LINEAMENT_KERNEL void into(Isa /*isa*/, Scalar* out, Index width, Finish finish = {}) const {
    constexpr int lanes = Isa::template lanes<Scalar>;
    Index x = 0;
    if (width < lanes) {
      for (; x < width; x += 2) stretch<1>(out, x, width, std::make_index_sequence<2>{}, finish);
      return;
    }
    for (; x + 2 * lanes < width; x += 4 * lanes)
      stretch<lanes>(out, x, width, std::make_index_sequence<4>{}, finish);
    if (x < width) stretch<lanes>(out, x, width, std::make_index_sequence<2>{}, finish);
  }

 private:
  /// Several independent sums from x on. Those that would pass the end overlap the ones before.
  template <int Lanes, std::size_t... I, class Finish>
  LINEAMENT_KERNEL void stretch(Scalar* out, Index x, Index width, std::index_sequence<I...> /*sums*/,
                                Finish finish) const {
    struct Sum {
      Index first;
      kernels::Pack<Scalar, Lanes> values = {};
    };
    std::array sums{Sum{std::min(x + Index{I} * Lanes, width - Lanes)}...};
    for (Index tap = 0; tap < taps; ++tap) {
      kernels::Pack<Scalar, Lanes> values;
      ((kernels::load(values, in + tap * stride + sums[I].first), sums[I].values += weights[tap] * values),
       ...);
    }
    const auto put = [=](Sum& sum) LINEAMENT_KERNEL {
      finish(sum.values, sum.first);
      kernels::store(sum.values, out + sum.first);
    };
    (put(sums[I]), ...);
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
