// What LDA and the Laplacian map share. Both maximise t = w^T B w / w^T (B + W + s I) w, where B measures
// the spread to keep and W the spread to suppress.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <lineament/algebra/eigenpairs.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament::detail {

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

/// 1 - t: the share of a direction's denominator that W + s I makes up. Rounding could take it below its
/// bound, s / (s + the trace of B + W), and let one direction swamp the rest.
template <class Scalar>
Scalar suppressed_share(Scalar t, Scalar shift, Scalar total) {
  return std::max(1 - t, shift / (shift + total));
}

/// With B = M M^T and A = B + W + s I, an eigenpair (t, v) of M^T A^-1 M gives w = A^-1 M v, for which
/// w^T (W + s I) w = t (1 - t). These are the v that make that (1 - t)^evenness.
template <class Scalar>
Matrix<Scalar> whitening_vectors(Eigenpairs<Scalar> pairs, Scalar shift, Scalar total, double evenness = 0) {
  kernels::scale_columns(pairs.vectors, [&, &t = pairs.values](Index j) {
    return 1 / std::sqrt(t[j] *
                         std::pow(suppressed_share(t[j], shift, total), static_cast<Scalar>(1 - evenness)));
  });
  return std::move(pairs.vectors);
}

}  // namespace lineament::detail
