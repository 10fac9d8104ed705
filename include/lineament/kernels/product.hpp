// Dense matrix products at the processor's full width, whatever flags the user compiles with.
#pragma once

#include <algorithm>

#include <lineament/core/execution.hpp>
#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/tiles.hpp>
#include <lineament/kernels/transpose.hpp>

namespace lineament::kernels {

/// A rectangle of the left operand, small enough to stay in cache once packed.
struct Block {
  static constexpr Index max_rows = 128;
  static constexpr Index max_depth = 256;

  Index first_row;
  Index rows;
  Index first_k;
  Index depth;
};

enum class Part { whole, lower_triangle };

/// Sets `out` to left * right, or adds that to it. pack(panels, block) supplies the left operand a block at a
/// time.
template <class Term, class Scalar, class Packer>
void blocked_product(Index rows, const Packer& pack, const MatrixView<Scalar>& right, Part part,
                     IntoMatrix<Scalar> into, const Execution& policy) {
  policy.ran_on_host(rows, right.cols(), right.rows());
  // Few rows are cut finer, to hug the diagonal and to share out the work.
  const bool fine = rows <= 4 * Block::max_rows && (part == Part::lower_triangle || right.size() >= 1 << 16);
  const Index height = fine ? Block::max_rows / 4 : Block::max_rows;
  const Index tasks = detail::ceil_div(rows, height);
  policy.run(tasks, [&](Index task) {
    const Index first = (tasks - 1 - task) * height;  // of a triangle, the longest first
    const Index count = std::min(height, rows - first);
    Panels<Scalar> panels;
    for (Index k = 0; k < right.rows(); k += Block::max_depth) {
      pack(panels, Block{first, count, k, std::min(Block::max_depth, right.rows() - k)});
      run_tiles<Term, Scalar>({.left = &panels,
                               .first_row = 0,
                               .end_row = count,
                               .first_k = 0,
                               .depth = panels.depth(),
                               .right = {right.data() + k, right.outerStride()},
                               .columns = part == Part::whole ? right.cols() : first + count},
                              {.out = into.out.from(first, 0), .add = into.add || k > 0});
    }
  });
}

template <class Term, class Scalar, class Packer>
Matrix<Scalar> blocked_product(Index rows, const Packer& pack, const MatrixView<Scalar>& right, Part part,
                               const Execution& policy) {
  Matrix<Scalar> result(rows, right.cols());
  if (part == Part::lower_triangle || right.rows() == 0) result.setZero();
  blocked_product<Term, Scalar>(rows, pack, right, part, {.out = {result.data(), rows}}, policy);
  return result;
}

/// Packs the rows of a matrix, which may be of a narrower type.
template <class Scalar, class Source>
auto row_packer(Columns<const Source> left) {
  return [left](Panels<Scalar>& panels, Block block) {
    constexpr Index height = Panels<Scalar>::height;
    panels.resize(block.rows, block.depth);
    dispatch([block, from = left.from(block.first_row, block.first_k),
              to = panels.row(0)]() LINEAMENT_KERNEL {
      for (Index k = 0; k < block.depth; ++k) {
        for (Index i = 0; i < block.rows; i += height) {
          // The columns lie too far apart to be foreseen.
          prefetch_line(from.at(i, std::min(k + 8, block.depth - 1)));
          const auto copy = [source = from.at(i, k), slice = to + i * block.depth + k * height](Index lane)
                                LINEAMENT_KERNEL { slice[lane] = static_cast<Scalar>(source[lane]); };
          if (i + height <= block.rows) {
            vector_loop(height, copy);
          } else {
            for (Index lane = 0; lane < block.rows - i; ++lane) copy(lane);
          }
        }
      }
    });
  };
}

/// left * right.
template <class Scalar, class Source>
Matrix<Scalar> product(Columns<const Source> left, Index rows, const MatrixView<Scalar>& right,
                       const Execution& policy) {
  return blocked_product<ProductTerm>(rows, row_packer<Scalar>(left), right, Part::whole, policy);
}

/// sums += left * right^T. Of a triangle, what lies above the diagonal is overwritten.
template <class Scalar>
void add_outer_products(Matrix<Scalar>& sums, const MatrixView<Scalar>& left, const MatrixView<Scalar>& right,
                        Part part, const Execution& policy) {
  constexpr Index stretch = 2 * Block::max_depth;
  constexpr Index skew = 16;  // keeps the columns out of each other's cache sets
  Matrix<Scalar> across(std::min(stretch, right.cols()) + skew, right.rows());
  for (Index first = 0; first < right.cols(); first += stretch) {
    const Index count = std::min(stretch, right.cols() - first);
    policy.run_blocks(right.rows(), 512, [&](Index top, Index length) {
      transpose(right.col(first).data() + top, right.outerStride(), count, length, &across(0, top),
                across.rows());
    });
    blocked_product<ProductTerm, Scalar>(
        left.rows(), row_packer<Scalar, Scalar>({left.col(first).data(), left.outerStride()}),
        across.topRows(count), part, {.out = {sums.data(), sums.rows()}, .add = true}, policy);
  }
}

template <class Scalar>
Matrix<Scalar> product(const MatrixView<Scalar>& left, const MatrixView<Scalar>& right,
                       const Execution& policy) {
  return product<Scalar, Scalar>({left.data(), left.outerStride()}, left.rows(), right, policy);
}

/// left^T * right: the inner products of the columns.
template <class Scalar, class Term = ProductTerm>
Matrix<Scalar> inner_products(const MatrixView<Scalar>& left, const MatrixView<Scalar>& right,
                              const Execution& policy, Part part = Part::whole) {
  const auto pack = [&left](Panels<Scalar>& panels, Block block) {
    panels.resize(0, block.depth);
    panels.append(left.block(block.first_k, block.first_row, block.depth, block.rows));
  };
  return blocked_product<Term>(left.cols(), pack, right, part, policy);
}

/// Copies the lower triangle of a square matrix over the upper.
template <class Scalar>
void mirror_lower(Matrix<Scalar>& matrix) {
  constexpr Index band = 16;
  const Index size = matrix.rows();
  for (Index first = 0; first < size; first += band) {
    const Index end = std::min(first + band, size);
    for (Index j = first; j < end; ++j) {
      for (Index i = first; i < j; ++i) matrix(i, j) = matrix(j, i);
    }
    if (end < size) transpose(&matrix(end, first), size, band, size - end, &matrix(first, end), size);
  }
}

/// samples * samples^T, for half the work of a product.
template <class Scalar>
Matrix<Scalar> scatter(const MatrixView<Scalar>& samples, const Execution& policy) {
  Matrix<Scalar> sums = Matrix<Scalar>::Zero(samples.rows(), samples.rows());
  add_outer_products(sums, samples, samples, Part::lower_triangle, policy);
  mirror_lower(sums);
  return sums;
}

/// samples^T * samples, likewise.
template <class Scalar>
Matrix<Scalar> gram(const MatrixView<Scalar>& samples, const Execution& policy) {
  Matrix<Scalar> result = inner_products(samples, samples, policy, Part::lower_triangle);
  mirror_lower(result);
  return result;
}

LINEAMENT_INSTANCE(void run_tiles<ProductTerm, float>(const TileJob<float>&, const IntoMatrix<float>&));
LINEAMENT_INSTANCE(void run_tiles<SquaredDifferenceTerm, float>(const TileJob<float>&,
                                                                const IntoMatrix<float>&));
LINEAMENT_INSTANCE(void run_tiles<ProductTerm, double>(const TileJob<double>&, const IntoMatrix<double>&));
LINEAMENT_INSTANCE(void run_tiles<SquaredDifferenceTerm, double>(const TileJob<double>&,
                                                                 const IntoMatrix<double>&));

}  // namespace lineament::kernels
