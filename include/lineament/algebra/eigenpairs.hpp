// The leading eigenpairs of a symmetric matrix: all at once if it is small, and otherwise only those wanted.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/algebra/tridiagonal.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/core/random.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Values in descending order, with an orthonormal column for each.
template <class Scalar>
struct Eigenpairs {
  Vector<Scalar> values;   ///< Largest first.
  Matrix<Scalar> vectors;  ///< One in each column.
};

/// Pairs are taken until there are `count`, or their values add up to `sum`, or the rest are rounding error.
struct Wanted {
  Index count = std::numeric_limits<Index>::max();       ///< The most pairs to take.
  double sum = std::numeric_limits<double>::infinity();  ///< Enough of the values.
  /// The error that the matrix already holds, as a share of its largest value.
  double error = 0;

  /// How many of the leading values of a matrix with `size` rows that makes.
  template <class Scalar>
  [[nodiscard]] Index among(const Vector<Scalar>& values, Index size) const {
    const Scalar noise = values.size() == 0 ? 0
                                            : std::max(rounding_error(values[0], size),
                                                       static_cast<Scalar>(error) * values[0]);
    Index taken = 0;
    for (double total = 0; taken < std::min(count, values.size()) && total < sum && values[taken] > noise;) {
      total += static_cast<double>(values[taken++]);
    }
    return taken;
  }

  /// The error to expect in the values of a matrix with `size` rows.
  template <class Scalar>
  static Scalar rounding_error(Scalar largest, Index size) {
    return 4 * std::sqrt(static_cast<Scalar>(size)) * std::numeric_limits<Scalar>::epsilon() *
           std::abs(largest);
  }
};

namespace detail {

inline Index checked_components(Index count) {
  require(count >= 1, "expected at least 1 component, got ", count);
  return count;
}

/// Eigen reduces the matrix to Q T Q^T, and finds the values of the tridiagonal T. Only the wanted vectors
/// are then worked out, which is quicker to run and far quicker to compile. Reads the lower triangle only.
template <class Scalar>
Eigenpairs<Scalar> dense_eigenpairs(const Matrix<Scalar>& symmetric, Wanted wanted, const Execution& policy) {
  const Index size = symmetric.rows();
  const Eigen::Tridiagonalization<Matrix<Scalar>> reduced(symmetric);
  const Matrix<Scalar>& packed = reduced.packedMatrix();
  Vector<double> diagonal(size);
  Vector<double> beside(size - 1);
  for (Index i = 0; i < size; ++i) diagonal[i] = packed(i, i);
  for (Index i = 1; i < size; ++i) beside[i - 1] = packed(i, i - 1);
  Eigen::SelfAdjointEigenSolver<Matrix<double>> solver;
  require(solver.computeFromTridiagonal(diagonal, beside, Eigen::EigenvaluesOnly).info() == Eigen::Success,
          "the eigenvalues did not converge");
  Vector<double> values(size);
  std::reverse_copy(solver.eigenvalues().data(), solver.eigenvalues().data() + size, values.data());

  const Index count = wanted.among<Scalar>(values.cast<Scalar>(), size);
  Eigenpairs<Scalar> pairs{values.head(count).cast<Scalar>(), {}};
  pairs.vectors = tridiagonal_vectors(diagonal, beside, values, count, sizeof(Scalar) == 4 ? 1e-7 : 1e-3)
                      .template cast<Scalar>();

  // Q is the product of the reflections I - h v v^T, where v is 1 and then the column below the band.
  const Vector<Scalar> h = reduced.householderCoefficients();
  policy.run_blocks(count, 32, [&](Index first, Index columns) {
    Vector<Scalar> v(size);
    for (Index k = size - 2; k >= 0; --k) {
      const Index length = size - 1 - k;
      std::copy_n(&packed(k + 1, k), length, v.data());
      v[0] = 1;
      for (Index j = first; j < first + columns; ++j) {
        Scalar* const part = &pairs.vectors(k + 1, j);
        kernels::add_scaled(part, -h[k] * kernels::dot(v.data(), part, length), v.data(), length);
      }
    }
  });
  return pairs;
}

/// Block Lanczos with full reorthogonalisation. It grows an orthonormal basis Q of the Krylov space, along
/// with H = Q^T A Q, whose eigenpairs (t, y) give pairs (t, Q y) of A. An eigenvalue that repeats more often
/// than the block is wide may be found fewer times than it occurs.
template <class Scalar>
class BlockLanczos {
 public:
  static constexpr Index block = 16;

  /// The basis may grow to `limit` columns.
  BlockLanczos(const Matrix<Scalar>& symmetric, Index limit, const Execution& policy)
      : matrix_(symmetric), policy_(policy), basis_(symmetric.rows(), limit + 2 * block) {
    append(random_.normal<Scalar>(symmetric.rows(), block), 0);
  }

  [[nodiscard]] Index size() const { return block * std::ssize(bands_); }

  void grow_to(Index columns) {
    while (size() < columns) {
      const Matrix<Scalar> image =
          kernels::all_pairs<kernels::ProductTerm, Scalar>(matrix_, basis(size(), block), policy_);
      append(image, size() + block);
      bands_.push_back(kernels::inner_products<Scalar>(basis(size(), 2 * block), image, policy_));
    }
  }

  /// The wanted pairs, once the residual |A Q y - t Q y| of each is small beside t.
  [[nodiscard]] std::optional<Eigenpairs<Scalar>> converged(Wanted wanted) const {
    Eigenpairs<Scalar> ritz = dense_eigenpairs(projected(), wanted, policy_);
    const Index count = wanted.among(ritz.values, matrix_.rows());
    if (count > size() - block) return std::nullopt;
    const Matrix<Scalar> residuals =
        kernels::product<Scalar, Scalar>({&bands_.back()(block, 0), 2 * block}, block,
                                         ritz.vectors.block(size() - block, 0, block, count), policy_);
    const Scalar tolerance = std::sqrt(std::numeric_limits<Scalar>::epsilon());
    Vector<Scalar> values(count);
    for (Index i = 0; i < count; ++i) {
      values[i] = ritz.values[i];
      const Scalar noise = Wanted::rounding_error(values[0], matrix_.rows());
      if (kernels::norm(&residuals(0, i), block) > tolerance * values[i] + noise) return std::nullopt;
    }
    return {{std::move(values),
             kernels::product<Scalar>(basis(0, size()), ritz.vectors.block(0, 0, size(), count), policy_)}};
  }

 private:
  [[nodiscard]] auto basis(Index first, Index count) const {
    return basis_.block(0, first, basis_.rows(), count);
  }

  /// The lower triangle of H.
  [[nodiscard]] Matrix<Scalar> projected() const {
    Matrix<Scalar> lower = Matrix<Scalar>::Zero(size(), size());
    for (Index j = 0; j < size(); ++j) {
      const Index top = j - j % block;
      std::copy_n(&at(bands_, j / block)(0, j % block), std::min(2 * block, size() - top), &lower(top, j));
    }
    return lower;
  }

  /// Puts the block at `first`, orthonormal and orthogonal to all before it. A column with nothing new
  /// in it gives way to a random one. A round that cancels little leaves the rest exact to rounding.
  void append(Matrix<Scalar> fresh, Index first) {
    const Index rows = fresh.rows();
    for (bool cancelled = true; cancelled;) {
      cancelled = false;
      const Matrix<Scalar> old = kernels::product<Scalar>(
          basis(0, first), kernels::inner_products<Scalar>(basis(0, first), fresh, policy_), policy_);
      for (Index j = 0; j < block; ++j) {
        Scalar* const column = &fresh(0, j);
        const Scalar before = kernels::norm(column, rows);
        kernels::add_scaled<Scalar>(column, -1, &old(0, j), rows);
        for (Index i = 0; i < j; ++i)
          kernels::add_scaled(column, -kernels::dot(&fresh(0, i), column, rows), &fresh(0, i), rows);
        const Scalar after = kernels::norm(column, rows);
        cancelled = cancelled || 2 * after <= before;
        if (after <= std::numeric_limits<Scalar>::epsilon() * before) {
          std::copy_n(random_.normal<Scalar>(rows, 1).data(), rows, column);
        }
        kernels::normalise(column, rows);
      }
    }
    std::copy_n(fresh.data(), fresh.size(), &basis_(0, first));
  }

  kernels::Panels<Scalar> matrix_;
  const Execution& policy_;
  Random random_{0};
  Matrix<Scalar> basis_;               // size() columns, then the block that comes next
  std::vector<Matrix<Scalar>> bands_;  // H is block tridiagonal: each diagonal block, over the one below
};

}  // namespace detail

/// The wanted pairs among those with positive values.
template <class Scalar>
Eigenpairs<Scalar> leading_eigenpairs(Matrix<Scalar> symmetric, Wanted wanted, const Execution& policy = {}) {
  // Entries near 1 keep the squares in the norms from overflowing or vanishing.
  const Scalar scale = std::max(kernels::max_magnitude(symmetric.data(), symmetric.size()),
                                std::numeric_limits<Scalar>::min());
  kernels::scale(symmetric.data(), 1 / scale, symmetric.size());
  wanted.sum /= static_cast<double>(scale);

  const Index rows = symmetric.rows();
  const Index limit = rows / 2;  // beyond this, the full solver is quicker
  const Index guess = std::min({wanted.count, rows, std::isinf(wanted.sum) ? rows : Index{50}});
  std::optional<Eigenpairs<Scalar>> pairs;
  if (Index size = 5 * guess / 2 + 96; size <= limit) {
    detail::BlockLanczos<Scalar> lanczos(symmetric, limit, policy);
    for (; !pairs && size <= limit; size = lanczos.size() * 7 / 5) {
      lanczos.grow_to(size);
      pairs = lanczos.converged(wanted);
    }
  }
  if (!pairs) pairs = detail::dense_eigenpairs(symmetric, wanted, policy);
  kernels::scale(pairs->values.data(), scale, pairs->values.size());
  return *std::move(pairs);
}

LINEAMENT_INSTANCE(Eigenpairs<float> leading_eigenpairs(Matrix<float>, Wanted, const Execution&));
LINEAMENT_INSTANCE(Eigenpairs<double> leading_eigenpairs(Matrix<double>, Wanted, const Execution&));

}  // namespace lineament
