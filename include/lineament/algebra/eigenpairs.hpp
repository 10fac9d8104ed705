// The leading eigenpairs of a symmetric matrix: all at once if it is small, and otherwise only those wanted.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include <lineament/core/execution.hpp>
#include <lineament/core/random.hpp>
#include <lineament/kernels/product.hpp>

namespace lineament {

/// Values in descending order, with an orthonormal column for each.
template <class Scalar>
struct Eigenpairs {
  Vector<Scalar> values;
  Matrix<Scalar> vectors;

  [[nodiscard]] Eigenpairs first(Index count) const { return {values.head(count), vectors.leftCols(count)}; }
};

/// Pairs are taken until there are `count`, or their values add up to `sum`, or the rest are rounding error.
struct Wanted {
  Index count = std::numeric_limits<Index>::max();
  double sum = std::numeric_limits<double>::infinity();

  /// How many of the leading values of a matrix with `size` rows that makes.
  template <class Scalar>
  [[nodiscard]] Index among(const Vector<Scalar>& values, Index size) const {
    const Scalar noise = rounding_error(values[0], size);
    Index taken = 0;
    for (double total = 0; taken < std::min(count, values.size()) && total < sum && values[taken] > noise;) {
      total += static_cast<double>(values[taken++]);
    }
    return taken;
  }

  template <class Scalar>
  static Scalar rounding_error(Scalar largest, Index size) {
    return 4 * std::sqrt(static_cast<Scalar>(size)) * std::numeric_limits<Scalar>::epsilon() * std::abs(largest);
  }
};

/// Reads the lower triangle only.
template <class Scalar>
Eigenpairs<Scalar> all_eigenpairs(const Matrix<Scalar>& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Matrix<Scalar>> solver(symmetric);
  detail::require(solver.info() == Eigen::Success, "the eigenvalues did not converge");
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

namespace detail {

/// Block Lanczos with full reorthogonalisation. It grows an orthonormal basis Q of the Krylov space, along
/// with H = Q^T A Q, whose eigenpairs (t, y) give pairs (t, Q y) of A. An eigenvalue that repeats more often
/// than the block is wide may be found fewer times than it occurs.
template <class Scalar>
class BlockLanczos {
 public:
  static constexpr Index block = 16;

  BlockLanczos(const Matrix<Scalar>& symmetric, const Execution& policy)
      : matrix_(symmetric), policy_(policy), basis_(random_.normal<Scalar>(symmetric.rows(), block)) {
    orthonormalise(0);
  }

  [[nodiscard]] Index size() const { return size_; }

  void grow_to(Index size) {
    const Index columns = block * ceil_div(size, block) + block;
    basis_.conservativeResize(Eigen::NoChange, columns);
    projected_.conservativeResizeLike(Matrix<Scalar>::Zero(columns, columns));
    for (; size_ < size; size_ += block) {
      const Index next = size_ + block;
      const Matrix<Scalar> image = kernels::product<Scalar>(matrix_, basis_.middleCols(size_, block), policy_);
      basis_.middleCols(next, block) = image;
      orthonormalise(next);
      projected_.block(size_, size_, 2 * block, block) =
          kernels::inner_products<Scalar>(basis_.middleCols(size_, 2 * block), image, policy_);
    }
  }

  /// The wanted pairs, once the residual |A Q y - t Q y| of each is small beside t.
  [[nodiscard]] std::optional<Eigenpairs<Scalar>> converged(Wanted wanted) const {
    const auto ritz = all_eigenpairs<Scalar>(projected_.topLeftCorner(size_, size_));
    const Index count = wanted.among(ritz.values, matrix_.rows());
    if (count > size_ - block) return std::nullopt;
    const Matrix<Scalar> residuals = kernels::product<Scalar>(
        projected_.block(size_, size_ - block, block, block), ritz.vectors.bottomLeftCorner(block, count), policy_);
    const Scalar tolerance = std::sqrt(std::numeric_limits<Scalar>::epsilon());
    const Scalar noise = Wanted::rounding_error(ritz.values[0], matrix_.rows());
    for (Index i = 0; i < count; ++i) {
      if (residuals.col(i).norm() > tolerance * ritz.values[i] + noise) return std::nullopt;
    }
    return Eigenpairs<Scalar>{ritz.values.head(count), kernels::product<Scalar>(
                                                           basis_.leftCols(size_), ritz.vectors.leftCols(count), policy_)};
  }

 private:
  /// Makes the block at `first` orthonormal, and orthogonal to all before it. A column with nothing new
  /// in it gives way to a random one. A round that cancels little leaves the rest exact to rounding.
  void orthonormalise(Index first) {
    auto fresh = basis_.middleCols(first, block);
    const auto earlier = basis_.leftCols(first);
    for (bool cancelled = true; cancelled;) {
      cancelled = false;
      const Vector<Scalar> before = fresh.colwise().norm();
      fresh -= kernels::product<Scalar>(earlier, kernels::inner_products<Scalar>(earlier, fresh, policy_), policy_);
      for (Index j = 0; j < block; ++j) {
        for (Index i = 0; i < j; ++i) fresh.col(j) -= fresh.col(i).dot(fresh.col(j)) * fresh.col(i);
        const Scalar after = fresh.col(j).norm();
        cancelled = cancelled || 2 * after <= before[j];
        if (after <= std::numeric_limits<Scalar>::epsilon() * before[j]) {
          fresh.col(j) = random_.normal<Scalar>(fresh.rows(), 1);
        }
        fresh.col(j).normalize();
      }
    }
  }

  const Matrix<Scalar>& matrix_;
  const Execution& policy_;
  Random random_{0};
  Matrix<Scalar> basis_;      // size_ columns, then the block that comes next
  Matrix<Scalar> projected_;  // the lower triangle of H, which is block tridiagonal
  Index size_ = 0;
};

}  // namespace detail

/// The wanted pairs among those with positive values.
template <class Scalar>
Eigenpairs<Scalar> leading_eigenpairs(Matrix<Scalar> symmetric, Wanted wanted, const Execution& policy = {}) {
  // Entries near 1 keep the squares in the norms from overflowing or vanishing.
  const Scalar scale = std::max(symmetric.cwiseAbs().maxCoeff(), std::numeric_limits<Scalar>::min());
  symmetric /= scale;
  wanted.sum /= static_cast<double>(scale);

  const Index rows = symmetric.rows();
  const Index limit = rows * 2 / 3;  // beyond this, the full solver is quicker
  const Index guess = std::min({wanted.count, rows, std::isinf(wanted.sum) ? rows : Index{50}});
  std::optional<Eigenpairs<Scalar>> pairs;
  if (Index size = 5 * guess / 2 + 96; size <= limit) {
    detail::BlockLanczos<Scalar> lanczos(symmetric, policy);
    for (; !pairs && size <= limit; size = lanczos.size() * 7 / 5) {
      lanczos.grow_to(size);
      pairs = lanczos.converged(wanted);
    }
  }
  if (!pairs) {
    const auto all = all_eigenpairs(symmetric);
    pairs = all.first(wanted.among(all.values, rows));
  }
  pairs->values *= scale;
  return *std::move(pairs);
}

}  // namespace lineament
