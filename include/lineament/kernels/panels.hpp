// The layout of the left operand of every product and distance.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <lineament/kernels/dispatch.hpp>
#include <lineament/kernels/transpose.hpp>
#include <lineament/serial/archive.hpp>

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

  /// For a total of at least `rows()`.
  void reserve(Index rows) { detail::make_room(slices_, slices_for(rows, depth_) - slices_.size()); }

  /// Keeps the rows that remain, if the depth stays the same.
  void resize(Index rows, Index depth) {
    slices_.resize(slices_for(rows, depth));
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

  /// The last row takes its place, and no trace of it is left in memory.
  void erase(Index i) {
    T* const last = row(rows_ - 1);
    for (Index k = 0; k < depth_ * height; k += height) {
      row(i)[k] = last[k];
      last[k] = 0;
    }
    resize(rows_ - 1, depth_);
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
    for (Index i = 0; i < rows_; i += height) unpack(i, result.col(i).data());
    return result;
  }

  /// As the matrix of `columns()`, but a panel at a time.
  void save(Writer& out) const {
    out.write(depth_, rows_);
    Matrix<T> panel(depth_, std::min(height, rows_));
    for (Index i = 0; i < rows_; i += height)
      out.write_values(panel.data(), depth_ * unpack(i, panel.data()));
  }

  static Panels load(Reader& in) {
    const auto [depth, rows] = in.read_shape<T>();
    Reader::expect(depth > 0, "rows with a value");
    Panels result(depth);
    result.reserve(rows);
    Matrix<T> part(depth, std::min(rows, height * detail::ceil_div(2048, depth)));
    while (result.rows_ < rows) {
      const Index count = std::min(part.cols(), rows - result.rows_);
      in.read_values(part.data(), depth * count);
      result.append(part.data(), depth, count);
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

  static std::size_t slices_for(Index rows, Index depth) {
    return detail::to_size(detail::ceil_div(rows, height)) * detail::to_size(depth);
  }

  /// Writes the rows of the panel that begins here one after another, and counts them.
  Index unpack(Index first, T* to) const {
    const Index count = std::min(height, rows_ - first);
    transpose(row(first), height, depth_, count, to, depth_);
    return count;
  }

  std::vector<Slice> slices_;
  Index rows_ = 0;
  Index depth_ = 0;
};

}  // namespace lineament::kernels
