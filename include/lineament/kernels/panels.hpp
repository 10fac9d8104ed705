// The layout of the left operand of every product and distance.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <lineament/kernels/dispatch.hpp>
#include <lineament/kernels/transpose.hpp>

namespace lineament::kernels {

/// Rows of `depth` values, interleaved sixteen to a panel. One vector load then gives the same position of
/// several rows, so a kernel's lanes are separate sums and never have to be added across.
template <class T>
class Panels {
 public:
  static constexpr Index height = 16;

  Panels() = default;
  explicit Panels(Index depth) : depth_(depth) {}

  /// Each column of the matrix becomes a row.
  explicit Panels(const MatrixView<T>& columns) : depth_(columns.rows()) { append(columns); }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index depth() const { return depth_; }

  /// The first value of a row. The next is `height` further on.
  [[nodiscard]] const T* row(Index i) const { return start(slices_, i); }
  [[nodiscard]] T* row(Index i) { return start(slices_, i); }

  /// Keeps the rows that remain, if the depth stays the same.
  void resize(Index rows, Index depth) {
    slices_.resize(detail::to_size(detail::ceil_div(rows, height) * depth));
    rows_ = rows;
    depth_ = depth;
  }

  /// Adds `count` rows that lie `stride` apart in memory. Changes nothing if it throws.
  void append(const T* values, Index stride, Index count) {
    const Index first = rows_;
    resize(rows_ + count, depth_);
    for (Index i = first; i < rows_;) {
      const Index lines = std::min(height - i % height, rows_ - i);
      transpose(values + (i - first) * stride, stride, lines, depth_, row(i), height);
      i += lines;
    }
  }

  void append(const MatrixView<T>& columns) { append(columns.data(), columns.outerStride(), columns.cols()); }

  /// Removes the rows that `unwanted(row)` picks, and leaves no trace of them in memory.
  template <class Predicate>
  void erase_if(const Predicate& unwanted) {
    Index kept = 0;
    for (Index i = 0; i < rows_; ++i) {
      if (!unwanted(i)) strided(kept++) = strided(i);
    }
    for (Index i = kept; i < rows_; ++i) strided(i).setZero();
    resize(kept, depth_);
  }

  [[nodiscard]] Panels select(const std::vector<Index>& chosen) const {
    Panels some;
    some.resize(std::ssize(chosen), depth_);
    for (Index i = 0; i < some.rows_; ++i) {
      const T* const from = row(detail::at(chosen, i));
      T* const to = some.row(i);
      for (Index k = 0; k < depth_ * height; k += height) to[k] = from[k];
    }
    return some;
  }

  /// Each row as a column of a matrix.
  [[nodiscard]] Matrix<T> columns() const {
    Matrix<T> result(depth_, rows_);
    for (Index i = 0; i < rows_; i += height) {
      transpose(row(i), height, depth_, std::min(height, rows_ - i), result.col(i).data(), depth_);
    }
    return result;
  }

 private:
  struct alignas(64) Slice {
    std::array<T, height> lanes{};
  };

  template <class Slices>
  [[nodiscard]] auto* start(Slices& slices, Index i) const {
    return detail::at(slices, i / height * depth_).lanes.data() + i % height;
  }

  auto strided(Index i) { return Eigen::Map<Vector<T>, 0, Eigen::InnerStride<height>>(row(i), depth_); }

  std::vector<Slice> slices_;
  Index rows_ = 0;
  Index depth_ = 0;
};

}  // namespace lineament::kernels
