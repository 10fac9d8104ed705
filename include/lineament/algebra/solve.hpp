// Symmetric positive definite systems, by a blocked Cholesky factorisation on the library's products.
// Unlike Eigen's LLT it uses the policy's threads, and needs no -march flag to be quick.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <lineament/kernels/product.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {
namespace detail {

inline constexpr Index cholesky_block = 48;

/// Turns A stacked on B^T into L stacked on B^T L^-T, where A = L L^T. A pivot up to `lost` is an error.
template <class Scalar>
void factor_stacked(Matrix<Scalar>& stack, Scalar lost, const Execution& policy) {
  for (Index first = 0; first < stack.cols(); first += cholesky_block) {
    const Index width = std::min(cholesky_block, stack.cols() - first);
    Matrix<Scalar> across(first, width);
    kernels::transpose(&stack(first, 0), stack.rows(), first, width, across.data(), first);
    const auto known = kernels::product<Scalar, Scalar>({&stack(first, 0), stack.rows()},
                                                        stack.rows() - first, across, policy);
    for (Index j = first; j < first + width; ++j) {
      Scalar* const column = &stack(j, j);
      const Index length = stack.rows() - j;
      kernels::add_scaled<Scalar>(column, -1, &known(j - first, j - first), length);
      for (Index k = first; k < j; ++k) kernels::add_scaled(column, -stack(j, k), &stack(j, k), length);
      require(*column > lost, "the system is singular at this precision: raise the shrinkage, or use double");
      kernels::scale(column, 1 / std::sqrt(*column), length);
    }
  }
}

/// Turns L stacked on Y into L stacked on Y L^-1.
template <class Scalar>
void substitute_back(Matrix<Scalar>& stack, const Execution& policy) {
  const Index size = stack.cols();
  const Index count = stack.rows() - size;
  for (Index end = size; end > 0; end -= cholesky_block) {
    const Index first = std::max<Index>(end - cholesky_block, 0);
    const auto known =
        kernels::product<Scalar, Scalar>({&stack(size, std::min(end, size - 1)), stack.rows()}, count,
                                         stack.block(end, first, size - end, end - first), policy);
    for (Index j = end - 1; j >= first; --j) {
      kernels::add_scaled<Scalar>(&stack(size, j), -1, &known(0, j - first), count);
      for (Index k = j + 1; k < end; ++k)
        kernels::add_scaled(&stack(size, j), -stack(k, j), &stack(size, k), count);
      kernels::scale(&stack(size, j), 1 / stack(j, j), count);
    }
  }
}

}  // namespace detail

/// X such that (moments + shift I) X = right, for symmetric positive semi-definite moments.
template <class Scalar>
Matrix<Scalar> solve_shifted(const Matrix<Scalar>& moments, Scalar shift, const Matrix<Scalar>& right,
                             const Execution& policy = {}) {
  const Index size = moments.rows();
  Matrix<Scalar> stack(size + right.cols(), size);
  Scalar largest = 0;
  for (Index j = 0; j < size; ++j) {
    std::copy_n(&moments(0, j), size, &stack(0, j));
    largest = std::max(largest, stack(j, j) += shift);
  }
  kernels::transpose(right.data(), size, right.cols(), size, &stack(size, 0), stack.rows());
  detail::factor_stacked(stack, 16 * std::numeric_limits<Scalar>::epsilon() * largest, policy);
  detail::substitute_back(stack, policy);
  Matrix<Scalar> solution(size, right.cols());
  kernels::transpose(&stack(size, 0), stack.rows(), size, right.cols(), solution.data(), size);
  return solution;
}

}  // namespace lineament
