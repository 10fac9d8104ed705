// Matrices made from the columns of others.
#pragma once

#include <algorithm>
#include <vector>

#include <lineament/core/execution.hpp>

namespace lineament {

/// A large copy is mostly page faults, which threads can share.
template <class Scalar>
Matrix<Scalar> select_columns(const Matrix<Scalar>& matrix, const std::vector<Index>& columns,
                              const Execution& policy = {}) {
  Matrix<Scalar> chosen(matrix.rows(), std::ssize(columns));
  policy.run_blocks(chosen.cols(), 256, [&, rows = matrix.rows()](Index first, Index count) {
    for (Index j = first; j < first + count; ++j)
      std::copy_n(matrix.data() + detail::at(columns, j) * rows, rows, chosen.data() + j * rows);
  });
  return chosen;
}

/// For matrices with as many rows.
template <class Scalar>
Matrix<Scalar> joined_columns(const Matrix<Scalar>& left, const Matrix<Scalar>& right) {
  Matrix<Scalar> joined(left.rows(), left.cols() + right.cols());
  std::copy_n(right.data(), right.size(), std::copy_n(left.data(), left.size(), joined.data()));
  return joined;
}

namespace detail {

/// Joins the columns that part(first, count) gives, each of `rows` values. What they are made from then stays
/// in cache, and is never all held.
template <class Scalar>
Matrix<Scalar> in_stretches(Index rows, Index columns, Index stretch, const Execution& policy,
                            FunctionRef<Matrix<Scalar>(Index, Index)> part) {
  if (columns <= stretch) return part(0, columns);
  Matrix<Scalar> whole(rows, columns);
  policy.run_blocks(columns, stretch, [&](Index first, Index count) {
    std::copy_n(part(first, count).data(), rows * count, whole.data() + first * rows);
  });
  return whole;
}

}  // namespace detail
}  // namespace lineament
