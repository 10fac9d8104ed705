#include "oracles.hpp"

#include "checks.hpp"

using Matrix = lm::Matrix<double>;

namespace {

/// For square matrices, which need no QR step.
using Svd = Eigen::JacobiSVD<Matrix, Eigen::NoQRPreconditioner>;

}  // namespace

lm::Vector<double> singular_values_of(const Matrix& matrix) { return Svd(matrix).singularValues(); }

Matrix recomposed(const Matrix& matrix, lm::Index rank, double alpha) {
  const lm::Index side = std::max(matrix.rows(), matrix.cols());
  Matrix square = Matrix::Zero(side, side);
  square.topLeftCorner(matrix.rows(), matrix.cols()) = matrix;
  const Svd svd(square, Eigen::ComputeFullU | Eigen::ComputeFullV);
  const lm::Vector<double> weights = svd.singularValues().head(rank).array().pow(alpha);
  return times(svd.matrixU().topLeftCorner(matrix.rows(), rank) * weights.asDiagonal(),
               svd.matrixV().topLeftCorner(matrix.cols(), rank).transpose());
}

Spectrum spectrum_of(const Matrix& symmetric, lm::Index count) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(symmetric);
  return {solver.eigenvalues().tail(count).reverse(),
          solver.eigenvectors().rightCols(count).rowwise().reverse()};
}

Spectrum spectrum_of(const Matrix& symmetric, const Matrix& definite, lm::Index count) {
  const Spectrum whole = spectrum_of(definite, definite.rows());
  const Matrix whitener = whole.vectors * whole.values.cwiseSqrt().cwiseInverse().asDiagonal();
  const Spectrum inner = spectrum_of(times(whitener.transpose(), times(symmetric, whitener)), count);
  return {inner.values, times(whitener, inner.vectors)};
}
