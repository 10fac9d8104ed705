// Symmetric positive definite systems, by a blocked Cholesky factorisation on the library's products.
// Unlike Eigen's LLT it uses the policy's threads, and needs no -march flag to be quick.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <lineament/kernels/product.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// L such that L L^T = moments + shift I, for symmetric positive semi-definite moments.
template <class Scalar>
class Cholesky {
 public:
  /// Throws `InputError` if the matrix is singular at this precision.
  Cholesky(Matrix<Scalar> moments, Scalar shift, const Execution& policy = {}) : lower_(std::move(moments)) {
    for (Index j = 0; j < lower_.cols(); ++j) {
      lost_ = std::max(lost_, 16 * std::numeric_limits<Scalar>::epsilon() * (lower_(j, j) += shift));
    }
    eliminate(lower_, policy);
  }

  /// (L L^T)^-1 right.
  [[nodiscard]] Matrix<Scalar> solve(const Matrix<Scalar>& right, const Execution& policy = {}) const {
    return kernels::transposed(solve_right(kernels::transposed(right), policy));
  }

  /// rows (L L^T)^-1.
  [[nodiscard]] Matrix<Scalar> solve_right(Matrix<Scalar> rows, const Execution& policy) const {
    return solve_right_lower(solve_right_upper(std::move(rows), policy), policy);
  }

  /// rows L^-T.
  [[nodiscard]] Matrix<Scalar> solve_right_upper(Matrix<Scalar> rows, const Execution& policy) const {
    eliminate(rows, policy);
    return rows;
  }

  /// rows L^-1.
  [[nodiscard]] Matrix<Scalar> solve_right_lower(Matrix<Scalar> rows, const Execution& policy) const {
    const Index size = lower_.cols();
    const Index count = rows.rows();
    for (Index end = size; end > 0; end -= block) {
      const Index first = std::max<Index>(end - block, 0);
      const auto known =
          kernels::product<Scalar, Scalar>({rows.data() + end * count, count}, count,
                                           lower_.block(end, first, size - end, end - first), policy);
      for (Index j = end - 1; j >= first; --j) {
        kernels::add_scaled<Scalar>(&rows(0, j), -1, &known(0, j - first), count);
        for (Index k = j + 1; k < end; ++k)
          kernels::add_scaled(&rows(0, j), -lower_(k, j), &rows(0, k), count);
        kernels::scale(&rows(0, j), 1 / lower_(j, j), count);
      }
    }
    return rows;
  }

 private:
  static constexpr Index block = 48;

  /// Multiplies by L^-T in place. Since (L L^T) L^-T = L, doing so to the moments themselves factors them.
  void eliminate(Matrix<Scalar>& rows, const Execution& policy) const {
    const bool factoring = &rows == &lower_;
    for (Index first = 0; first < lower_.cols(); first += block) {
      const Index width = std::min(block, lower_.cols() - first);
      const Index top = factoring ? first : 0;
      Matrix<Scalar> across(first, width);
      kernels::transpose(&lower_(first, 0), lower_.rows(), first, width, across.data(), first);
      const auto known =
          kernels::product<Scalar, Scalar>({&rows(top, 0), rows.rows()}, rows.rows() - top, across, policy);
      for (Index j = first; j < first + width; ++j) {
        const Index start = factoring ? j : 0;
        const Index length = rows.rows() - start;
        Scalar* const column = &rows(start, j);
        kernels::add_scaled<Scalar>(column, -1, &known(start - top, j - first), length);
        for (Index k = first; k < j; ++k) kernels::add_scaled(column, -lower_(j, k), &rows(start, k), length);
        kernels::scale(column, 1 / (factoring ? root_of(*column) : lower_(j, j)), length);
      }
    }
  }

  [[nodiscard]] Scalar root_of(Scalar pivot) const {
    detail::require(pivot > lost_,
                    "the system is singular at this precision, or its kernel is indefinite: raise the "
                    "shrinkage, or use double");
    return std::sqrt(pivot);
  }

  Matrix<Scalar> lower_;
  Scalar lost_ = 0;  // a pivot up to this is rounding error
};

}  // namespace lineament
