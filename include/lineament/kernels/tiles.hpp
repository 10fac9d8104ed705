// The inner loop of every product and distance:  out(i, j) = sum over k of term(left(i, k), right(k, j)).
// Each sum runs in the order of k, so a result does not depend on what else is in the batch.
#pragma once

#include <algorithm>
#include <cstddef>

#include <lineament/core/execution.hpp>
#include <lineament/kernels/dispatch.hpp>
#include <lineament/kernels/panels.hpp>

namespace lineament::kernels {

/// A column-major matrix in raw memory.
template <class T>
struct Columns {
  T* data;
  Index stride;

  [[nodiscard]] LINEAMENT_KERNEL T* at(Index row, Index column) const { return data + column * stride + row; }
  [[nodiscard]] LINEAMENT_KERNEL Columns from(Index row, Index column) const {
    return {at(row, column), stride};
  }
};

/// A range of the left rows against `columns` columns of the right. `first_row` begins a panel.
template <class T>
struct TileJob {
  const Panels<T>* left;
  Index first_row;
  Index end_row;
  Index first_k;  // the values of each left row that take part
  Index depth;
  Columns<const T> right;
  Index columns;
};

/// The usual end of a tile's sums: a matrix, indexed by left row, counted from the job's first, and right
/// column.
template <class T>
struct IntoMatrix {
  Columns<T> out;
  bool add = false;

  /// Whether the left operand comes from memory, and not from the cache.
  static constexpr bool streams = false;

  /// Whether a column may come twice.
  [[nodiscard]] LINEAMENT_KERNEL bool repeatable() const { return !add; }

  /// A look at the sums, [column][vector], while they are in registers.
  template <class Sums>
  LINEAMENT_KERNEL static bool wants(const Sums& /*sums*/, Index /*row*/, Index /*column*/) {
    return true;
  }

  template <class Values>
  LINEAMENT_KERNEL void take(const T* sums, Index row, Index height, Index column) const {
    constexpr Index lanes = sizeof(Values) / sizeof(T);
    T* const to = out.at(row, column);
    Index i = 0;
    for (; i + lanes <= height; i += lanes) {
      Values sum;
      Values before = {};
      load(sum, sums + i);
      if (add) load(before, to + i);
      store(Values{sum + before}, to + i);
    }
    for (; i < height; ++i) to[i] = sums[i] + (add ? to[i] : 0);
  }
};

// NOLINTBEGIN(*-avoid-c-arrays): std::array would drop the vector attribute of its element type

/// Keeps Vectors x Width sums in registers for the whole depth.
template <class Term, int Vectors, int Width, class T, class Isa, class End>
LINEAMENT_KERNEL inline void tile(Isa isa, const TileJob<T>& job, const End& end, Index row, Index column) {
  constexpr Index lanes = Isa::template lanes<T>;
  using Values = Pack<T, lanes>;
  const Columns<const T> right = job.right.from(0, column);
  const T* const ahead = job.right.at(0, std::min<Index>(column + 2 * Width, job.columns - Width));
  const Index depth = job.depth;
  constexpr auto vectors = std::size_t{Vectors};
  constexpr auto width = std::size_t{Width};
  const T* left[vectors];
  LINEAMENT_UNROLL(8)
  for (int v = 0; v < Vectors; ++v)
    left[v] = job.left->row(row + v * lanes) + job.first_k * Panels<T>::height;

  const T* const coming =
      job.left->row(std::min(row + 2 * Vectors * lanes, job.left->rows() - 1) & -Panels<T>::height);

  Values sums[width][vectors] = {};
  for (Index k = 0; k < depth; ++k) {
    if constexpr (End::streams) {
      constexpr Index lines =
          detail::ceil_div(Vectors * lanes, Panels<T>::height);  // fetched in the order of memory
      LINEAMENT_UNROLL(8)
      for (Index line = 0; line < lines; ++line)
        prefetch_line</*UsedOnce=*/true>(coming + (k * lines + line) * Panels<T>::height);
    }
    // Short columns that lie side by side are read in an order that the processor does not foresee.
    if constexpr (Width > 1 && !End::streams) prefetch_line(ahead + k * Width);
    Values a[vectors];
    LINEAMENT_UNROLL(8)
    for (int v = 0; v < Vectors; ++v) load_once(a[v], left[v] + k * Panels<T>::height);
    LINEAMENT_UNROLL(8)
    for (int j = 0; j < Width; ++j) {
      T b;
      load(b, right.at(k, j));
      LINEAMENT_UNROLL(8)
      for (int v = 0; v < Vectors; ++v) Term::add(isa, sums[j][v], a[v], b);
    }
  }

  if (!end.wants(sums, row - job.first_row, column)) return;

  T results[width][vectors * std::size_t{lanes}];
  LINEAMENT_UNROLL(8)
  for (int j = 0; j < Width; ++j) {
    LINEAMENT_UNROLL(8)
    for (int v = 0; v < Vectors; ++v) store(Values{sums[j][v]}, &results[j][v * lanes]);
  }
  const Index height = std::min(Vectors * lanes, job.end_row - row);
  for (int j = 0; j < Width; ++j)
    end.template take<Values>(results[j], row - job.first_row, height, column + j);
}
// NOLINTEND(*-avoid-c-arrays)

template <class Term, int Vectors, int Width, class T, class Isa, class End>
LINEAMENT_KERNEL inline void tile_rows(Isa isa, const TileJob<T>& job, const End& end, Index column) {
  constexpr Index lanes = Isa::template lanes<T>;
  Index row = job.first_row;
  for (; row + (Vectors - 1) * lanes < job.end_row; row += Vectors * lanes) {
    tile<Term, Vectors, Width>(isa, job, end, row, column);
  }
  for (; row < job.end_row; row += lanes) tile<Term, 1, Width>(isa, job, end, row, column);
}

/// `Term::add(isa, sums, left_lanes, right_value)` adds one term to each lane.
template <class Term, class T, class End = IntoMatrix<T>>
void run_tiles(const TileJob<T>& job, const End& end) {
  dispatch([job, end](auto isa) LINEAMENT_KERNEL {
    constexpr int width = decltype(isa)::registers / 4;  // the sums take half of the registers
    // A last tile that overlaps the one before it costs less than several single columns.
    const bool overlaps = end.repeatable() && job.columns > width && job.columns % width > 1;
    const Index tiled = overlaps ? job.columns : job.columns - job.columns % width;
    for (Index column = 0; column < tiled; column += width)
      tile_rows<Term, 2, width>(isa, job, end, std::min(column, tiled - width));
    for (Index column = tiled; column < job.columns; ++column) tile_rows<Term, 4, 1>(isa, job, end, column);
  });
}

/// Every row of `left`, from its value `first_k` on, against every column of `right`.
template <class Term, class T>
Matrix<T> all_pairs(const Panels<T>& left, const MatrixView<T>& right, const Execution& policy,
                    Index first_k = 0) {
  const Index columns = right.cols();
  policy.ran_on_host(left.rows(), columns, right.rows());
  Matrix<T> result(left.rows(), columns);
  // A block of rows stays in cache while the columns pass. A task is long enough to repay waking a thread.
  constexpr Index cached_values = Index{1} << 16;
  constexpr Index terms_per_task = Index{1} << 22;
  const Index block = 64 * detail::ceil_div(cached_values, 64 * right.rows());
  const Index block_terms = std::clamp<Index>(left.rows(), 1, block) * right.rows();
  const Index width =
      std::min(32 * detail::ceil_div(terms_per_task / 32, block_terms), std::max<Index>(columns, 1));
  const Index height =
      block * std::min(detail::ceil_div(terms_per_task / width, block_terms), left.rows() / block + 1);
  const Index strips = detail::ceil_div(columns, width);

  policy.run(strips * detail::ceil_div(left.rows(), height), [&](Index task) {
    const Index column = task % strips * width;
    const Index first = task / strips * height;
    const Index end = std::min(first + height, left.rows());
    for (Index row = first; row < end; row += block) {
      run_tiles<Term, T>({.left = &left,
                          .first_row = row,
                          .end_row = std::min(row + block, end),
                          .first_k = first_k,
                          .depth = right.rows(),
                          .right = {right.col(column).data(), right.outerStride()},
                          .columns = std::min(width, columns - column)},
                         {.out = {&result(row, column), left.rows()}});
    }
  });
  return result;
}

}  // namespace lineament::kernels
