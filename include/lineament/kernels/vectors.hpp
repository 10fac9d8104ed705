// Loops over one run of values. Beside Eigen's expressions, they get the best instruction set at run
// time, and are compiled once, not once for each kind of block.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <lineament/kernels/dispatch.hpp>

namespace lineament::kernels {

/// Begins to fetch the start of a run that is needed soon. The processor follows the rest by itself.
template <class Scalar>
LINEAMENT_KERNEL inline void prefetch(const Scalar* values, Index count) {
  constexpr Index line = 64 / sizeof(Scalar);
  for (Index i = 0; i < std::min(count, 8 * line); i += line) prefetch_line(values + i);
}

template <class Scalar>
Scalar dot(const Scalar* a, const Scalar* b, Index count) {
  return dispatch([=](auto isa) LINEAMENT_KERNEL {
    constexpr Index lanes = decltype(isa)::template lanes<Scalar>;
    Pack<Scalar, lanes> sums = {};
    Index i = 0;
    for (; i + lanes <= count; i += lanes) {
      Pack<Scalar, lanes> x;
      Pack<Scalar, lanes> y;
      load(x, a + i);
      load(y, b + i);
      sums += x * y;
    }
    Scalar sum = 0;
    for (; i < count; ++i) sum += a[i] * b[i];
    for (Index lane = 0; lane < lanes; ++lane) sum += sums[lane];
    return sum;
  });
}

template <class Scalar>
Scalar norm(const Scalar* values, Index count) {
  return std::sqrt(dot(values, values, count));
}

/// to += factor * from, for runs that do not overlap.
template <class Scalar>
void add_scaled(Scalar* to, Scalar factor, const Scalar* from, Index count) {
  dispatch([=]() LINEAMENT_KERNEL {
    vector_loop(count, [=](Index i) LINEAMENT_KERNEL { to[i] += factor * from[i]; });
  });
}

template <class Scalar>
void accumulate(double* sums, const Scalar* values, Index count, double weight = 1) {
  dispatch([=]() LINEAMENT_KERNEL {
    vector_loop(count, [=](Index i) LINEAMENT_KERNEL { sums[i] += weight * static_cast<double>(values[i]); });
  });
}

template <class Scalar>
void scale(Scalar* values, Scalar factor, Index count) {
  dispatch(
      [=]() LINEAMENT_KERNEL { vector_loop(count, [=](Index i) LINEAMENT_KERNEL { values[i] *= factor; }); });
}

template <class Scalar>
void shift(Scalar* values, Scalar offset, Index count) {
  dispatch(
      [=]() LINEAMENT_KERNEL { vector_loop(count, [=](Index i) LINEAMENT_KERNEL { values[i] += offset; }); });
}

/// Summed in double, so that equal floats come to exactly 0.
template <class Scalar>
void remove_mean(Scalar* values, Index count) {
  const auto wide = [](Scalar value) { return static_cast<double>(value); };
  const double sum = std::transform_reduce(values, values + count, 0.0, std::plus{}, wide);
  shift(values, static_cast<Scalar>(-sum / static_cast<double>(count)), count);
}

/// Gives the values a norm of 1, unless they are all 0.
template <class Scalar>
void normalise(Scalar* values, Index count) {
  if (const Scalar length = norm(values, count); length > 0) scale(values, 1 / length, count);
}

/// Of each column.
template <class Scalar>
Vector<Scalar> squared_norms(const Matrix<Scalar>& vectors) {
  Vector<Scalar> norms(vectors.cols());
  for (Index j = 0; j < norms.size(); ++j) norms[j] = dot(&vectors(0, j), &vectors(0, j), vectors.rows());
  return norms;
}

/// Of each column, from the same column of the truth.
template <class Scalar>
Vector<Scalar> squared_errors(Matrix<Scalar> vectors, const Matrix<Scalar>& truth) {
  add_scaled<Scalar>(vectors.data(), -1, truth.data(), truth.size());
  return squared_norms(vectors);
}

/// Each sample plus factor x the move.
template <class Scalar>
Matrix<Scalar> moved(Matrix<Scalar> samples, const Vector<Scalar>& move, Scalar factor = 1) {
  for (Index j = 0; j < samples.cols(); ++j) add_scaled(&samples(0, j), factor, move.data(), move.size());
  return samples;
}

/// Each sample less the origin.
template <class Scalar>
Matrix<Scalar> offsets(const MatrixView<Scalar>& samples, const Vector<Scalar>& origin) {
  return moved<Scalar>(samples, origin, -1);
}

/// Multiplies column j by factor(j).
template <class Scalar, class Factor>
void scale_columns(Matrix<Scalar>& matrix, const Factor& factor) {
  for (Index j = 0; j < matrix.cols(); ++j)
    scale<Scalar>(matrix.data() + j * matrix.rows(), factor(j), matrix.rows());
}

}  // namespace lineament::kernels
