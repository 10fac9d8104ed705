// What LDA and the Laplacian map share. Both maximise t = w^T B w / w^T (B + W + s I) w, where B measures
// the spread to keep and W the spread to suppress.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <lineament/algebra/eigenpairs.hpp>
#include <lineament/algebra/solve.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament::detail {

/// Unless more are asked for. Further directions add little but time and length.
inline constexpr Index most_discriminants = 500;

inline void require_shrinkage(double shrinkage) {
  require(shrinkage > 0 && std::isfinite(shrinkage), "expected a positive shrinkage, got ", shrinkage);
}

/// s, as a share of the mean eigenvalue of W, given the traces of W and of B + W. With one sample a class
/// W is nil, and any s gives the principal directions of B. It is never so small as to drown in rounding.
template <class Scalar>
Scalar shift_for(double shrinkage, Scalar within, Scalar total, Index rank) {
  constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
  const Scalar trace = within > std::sqrt(epsilon) * total ? within : total;
  return std::max(static_cast<Scalar>(shrinkage) * trace / static_cast<Scalar>(rank), 4 * epsilon * total);
}

/// W + s I makes up the share 1 - t of a direction's denominator. This factor takes that to (1 - t)^evenness.
/// Rounding could put the share below its bound, s / (s + the trace of B + W), and let one direction swamp
/// the rest.
template <class Scalar>
Scalar whitening(Scalar t, Scalar shift, Scalar total, double evenness) {
  return std::pow(std::max(1 - t, shift / (shift + total)), static_cast<Scalar>((evenness - 1) / 2));
}

/// With B = M M^T and A = B + W + s I, an eigenpair (t, v) of M^T A^-1 M gives w = A^-1 M v, for which
/// w^T (W + s I) w = t (1 - t). These are the v that make that (1 - t)^evenness.
template <class Scalar>
Matrix<Scalar> whitening_vectors(Eigenpairs<Scalar> pairs, Scalar shift, Scalar total, double evenness = 0) {
  kernels::scale_columns(pairs.vectors, [&, &t = pairs.values](Index j) {
    return whitening(t[j], shift, total, evenness) / std::sqrt(t[j]);
  });
  return std::move(pairs.vectors);
}

/// The same directions from B itself. For A = R R^T, an eigenpair (t, v) of R^-1 B R^-T gives w = R^-T v.
template <class Scalar>
Matrix<Scalar> directions_over_values(Matrix<Scalar> kept, Matrix<Scalar> both, Scalar shift, Wanted wanted,
                                      double evenness, const Execution& policy) {
  const Scalar total = both.trace();
  const Cholesky<Scalar> root(std::move(both), shift, policy);
  kept = root.solve_right_upper(kernels::transposed(root.solve_right_upper(std::move(kept), policy)), policy);
  kernels::mirror_lower(kept);
  auto pairs = leading_eigenpairs(std::move(kept), wanted, policy);
  kernels::scale_columns(pairs.vectors,
                         [&](Index j) { return whitening(pairs.values[j], shift, total, evenness); });
  return kernels::transposed(root.solve_right_lower(kernels::transposed(pairs.vectors), policy));
}

}  // namespace lineament::detail
