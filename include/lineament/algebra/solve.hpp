// Regularised linear systems.
#pragma once

#include <limits>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// X such that (moments + shift I) X = right, for symmetric positive semi-definite moments.
template <class Scalar>
Matrix<Scalar> solve_shifted(Matrix<Scalar> moments, Scalar shift, Matrix<Scalar> right) {
  moments.diagonal().array() += shift;
  const Scalar lost = 16 * std::numeric_limits<Scalar>::epsilon() * moments.diagonal().maxCoeff();
  const Eigen::LLT<Eigen::Ref<Matrix<Scalar>>> cholesky(moments);
  detail::require(cholesky.info() == Eigen::Success && moments.diagonal().cwiseAbs2().minCoeff() > lost,
                  "the system is singular at this precision: raise the shrinkage, or use double");
  cholesky.solveInPlace(right);
  return right;
}

}  // namespace lineament
