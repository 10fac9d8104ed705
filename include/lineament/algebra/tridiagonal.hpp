// Eigenvectors of a symmetric tridiagonal matrix, by inverse iteration: linear time for each that is wanted.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <lineament/core/linkage.hpp>
#include <lineament/core/random.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament::detail {

/// T - shift I, by Gaussian elimination with row exchanges. It is meant to be all but singular.
class ShiftedTridiagonal {
 public:
  /// A pivot below `least` is raised to it.
  ShiftedTridiagonal(const Vector<double>& diagonal, const Vector<double>& beside, double shift,
                     double least) {
    const Index size = diagonal.size();
    const auto edge = [&](Index i) { return i + 1 < size ? beside[i] : 0; };
    double pivot = diagonal[0] - shift;
    double next = edge(0);
    rows_.reserve(to_size(size));
    for (Index i = 0; i < size; ++i) {
      const double below = i + 1 < size ? diagonal[i + 1] - shift : 0;
      if (std::abs(pivot) < least) pivot = least;
      if (std::abs(edge(i)) > std::abs(pivot)) {
        const Row& row = rows_.emplace_back(Row{1 / edge(i), below, edge(i + 1), pivot / edge(i), true});
        pivot = next - row.factor * below;
        next = -row.factor * row.second;
      } else {
        const Row& row = rows_.emplace_back(Row{1 / pivot, next, 0, edge(i) / pivot, false});
        pivot = below - row.factor * next;
        next = edge(i + 1);
      }
    }
  }

  void solve(double* values) const {
    const Index size = std::ssize(rows_);
    for (Index i = 0; i + 1 < size; ++i) {
      if (at(rows_, i).exchanged) std::swap(values[i], values[i + 1]);
      values[i + 1] -= at(rows_, i).factor * values[i];
    }
    double first = 0;
    double second = 0;
    for (Index i = size - 1; i >= 0; --i) {
      const Row& row = at(rows_, i);
      values[i] = (values[i] - row.second * second - row.first * first) * row.inverse_pivot;
      second = std::exchange(first, values[i]);
    }
  }

 private:
  /// Of the upper factor, with the multiple of it that was taken off the row below.
  struct Row {
    double inverse_pivot;
    double first;
    double second;
    double factor;
    bool exchanged;
  };

  std::vector<Row> rows_;
};

/// For the first `count` of its descending eigenvalues. Vectors whose values lie within `window`, as a share
/// of the largest, are kept orthogonal by force; the rest are so to about the rounding error over that.
LINEAMENT_FUNCTION Matrix<double> tridiagonal_vectors(const Vector<double>& diagonal,
                                                      const Vector<double>& beside,
                                                      const Vector<double>& values, Index count,
                                                      double window);

#if LINEAMENT_DEFINITIONS
Matrix<double> tridiagonal_vectors(const Vector<double>& diagonal, const Vector<double>& beside,
                                   const Vector<double>& values, Index count, double window) {
  const Index size = diagonal.size();
  const double norm = std::max(std::abs(values[0]), std::abs(values[size - 1]));
  const double rounding = std::numeric_limits<double>::epsilon() * norm;
  Random random(0);
  Matrix<double> vectors(size, count);
  for (Index j = 0, first_close = 0; j < count; ++j) {
    while (values[first_close] - values[j] > window * norm) ++first_close;
    // A little off the value, equal ones are amplified alike, so that no vector drowns in those before it.
    const ShiftedTridiagonal shifted(diagonal, beside, values[j] + 64 * rounding, rounding);
    double* const vector = &vectors(0, j);
    std::generate_n(vector, size, [&] { return random.uniform(-1, 1); });
    for (int round = 0; round < 3; ++round) {
      shifted.solve(vector);
      for (Index pass = 0; pass < (round == 2 ? 2 : 1); ++pass) {
        for (Index i = first_close; i < j; ++i)
          kernels::add_scaled(vector, -kernels::dot(&vectors(0, i), vector, size), &vectors(0, i), size);
      }
      kernels::normalise(vector, size);
    }
  }
  return vectors;
}
#endif

}  // namespace lineament::detail
