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

/// left * right, where pack(panels, block) supplies the left operand a block at a time.
template <class Term, class Scalar, class Packer>
Matrix<Scalar> blocked_product(Index rows, const Packer& pack, const MatrixView<Scalar>& right, Part part,
                               const Execution& policy) {
  if (right.rows() == 0) return Matrix<Scalar>::Zero(rows, right.cols());
  policy.ran_on_host(rows, right.cols(), right.rows());
  Matrix<Scalar> result(rows, right.cols());
  if (part == Part::lower_triangle) result.setZero();
  const bool hugs_diagonal = part == Part::lower_triangle && rows <= 4 * Block::max_rows;
  policy.run_blocks(
      rows, hugs_diagonal ? Block::max_rows / 4 : Block::max_rows, [&](Index first, Index count) {
        Panels<Scalar> panels;
        for (Index k = 0; k < right.rows(); k += Block::max_depth) {
          pack(panels, Block{first, count, k, std::min(Block::max_depth, right.rows() - k)});
          run_tiles<Term, Scalar>({.left = &panels,
                                   .first_row = 0,
                                   .end_row = count,
                                   .first_k = 0,
                                   .depth = panels.depth(),
                                   .right = {right.data() + k, right.outerStride()},
                                   .columns = part == Part::whole ? right.cols() : first + count,
                                   .out = {result.data() + first, rows},
                                   .add_to_out = k > 0});
        }
      });
  return result;
}

/// left * right. The left operand may be of a narrower type, and is widened as it is packed.
template <class Scalar, class Source>
Matrix<Scalar> product(Columns<const Source> left, Index rows, const MatrixView<Scalar>& right,
                       const Execution& policy) {
  const auto pack = [left](Panels<Scalar>& panels, Block block) {
    constexpr Index height = Panels<Scalar>::height;
    panels.resize(block.rows, block.depth);
    dispatch([block, from = left.from(block.first_row, block.first_k),
              to = panels.row(0)](auto /*isa*/) LINEAMENT_KERNEL {
      for (Index k = 0; k < block.depth; ++k) {
        for (Index i = 0; i < block.rows; i += height) {
          // The columns lie too far apart to be foreseen.
          __builtin_prefetch(from.at(i, std::min(k + 8, block.depth - 1)));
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
  return blocked_product<ProductTerm>(rows, pack, right, Part::whole, policy);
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

/// samples^T * samples, for half the work of a product.
template <class Scalar>
Matrix<Scalar> gram(const MatrixView<Scalar>& samples, const Execution& policy) {
  Matrix<Scalar> result = inner_products(samples, samples, policy, Part::lower_triangle);
  mirror_lower(result);
  return result;
}

}  // namespace lineament::kernels
