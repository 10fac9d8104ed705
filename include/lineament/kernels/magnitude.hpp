// The largest magnitude in an array, and the checks on samples that follow from it.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <lineament/core/errors.hpp>
#include <lineament/kernels/dispatch.hpp>

namespace lineament::kernels {

/// Magnitudes are compared by their bits, which order as integers with infinity and NaN on top. That
/// vectorises, lets no NaN slip through, and survives -ffast-math.
template <std::floating_point Scalar>
using Bits = std::conditional_t<sizeof(Scalar) == 4, std::int32_t, std::int64_t>;

/// The largest |value(i)|. It is not finite if any value is not.
template <class Scalar, class Value>
Scalar max_magnitude(Index count, Value value) {
  return std::bit_cast<Scalar>(dispatch([=]() LINEAMENT_KERNEL {
    Bits<Scalar> largest = 0;
    vector_loop(count, [&largest, value](Index i) LINEAMENT_KERNEL {
      const auto bits = std::bit_cast<Bits<Scalar>>(value(i)) & std::numeric_limits<Bits<Scalar>>::max();
      largest = bits > largest ? bits : largest;
    });
    return largest;
  }));
}

template <class Scalar>
Scalar max_magnitude(const Scalar* values, Index count) {
  return max_magnitude<Scalar>(count, [values](Index i) LINEAMENT_KERNEL { return values[i]; });
}

/// Values up to this can be squared and summed without overflow, even in float.
inline constexpr double max_sample_value = 1e12;

template <class Scalar>
void require_in_range(Scalar magnitude) {
  detail::require(std::bit_cast<Bits<Scalar>>(magnitude) <=
                      std::bit_cast<Bits<Scalar>>(static_cast<Scalar>(max_sample_value)),
                  "expected finite values of at most ", max_sample_value, " in magnitude, got ", magnitude);
}

template <class Scalar>
void require_finite(const Scalar* values, Index count) {
  require_in_range(max_magnitude(values, count));
}

template <class Scalar>
void require_length(const MatrixView<Scalar>& samples, Index length) {
  detail::require(samples.rows() == length, "expected samples of ", length, " values, one per column, got a ",
                  samples.rows(), " by ", samples.cols(), " matrix");
}

template <class Scalar>
void require_some(const MatrixView<Scalar>& samples) {
  detail::require(samples.size() > 0, "expected samples to fit to, got a ", samples.rows(), " by ",
                  samples.cols(), " matrix");
}

/// What a model asks of the samples that it is given.
template <class Scalar>
void require_samples(const MatrixView<Scalar>& samples, Index length) {
  require_length(samples, length);
  if (samples.outerStride() == length) return require_finite(samples.data(), samples.size());
  for (Index j = 0; j < samples.cols(); ++j) require_finite(samples.col(j).data(), length);
}

/// What a model over images asks of them.
template <class Scalar>
void require_images(const Planes<Scalar>& images, Size size) {
  detail::require(images.size == size && size.width >= 1 && size.height >= 1, "expected ", size,
                  " images, as in training, got ", images.size);
  require_samples<Scalar>(images.pixels, size.area());
}

/// What a recipe asks of the samples that it is fitted to.
template <class Scalar>
void require_training_samples(const MatrixView<Scalar>& samples) {
  require_some(samples);
  require_samples(samples, samples.rows());
}

inline void require_targets(Index inputs, Index targets) {
  detail::require(inputs == targets, "expected a target for each of ", inputs, " inputs, got ", targets);
}

/// What a regressor asks of the shape of its training pairs.
template <class Scalar>
void require_pairs(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets) {
  require_some<Scalar>(inputs);
  require_targets(inputs.cols(), targets.cols());
}

}  // namespace lineament::kernels
