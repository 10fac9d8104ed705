// The model of every linear subspace:  y = W^T (x - mean).
#pragma once

#include <utility>

#include <lineament/core/execution.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// What a linear subspace recipe fits.
template <class Scalar>
class LinearProjection {
 public:
  static constexpr bool affine = true;

  /// `basis` has one direction per column.
  LinearProjection(Vector<Scalar> mean, Matrix<Scalar> basis)
      : mean_(std::move(mean)), basis_(std::move(basis)) {
    detail::require(basis_.size() > 0 && basis_.rows() == mean_.size(), "expected directions of ",
                    mean_.size(), " values, got a ", basis_.rows(), " by ", basis_.cols(), " basis");
  }

  [[nodiscard]] Index dimension() const { return basis_.cols(); }
  /// Is taken off each sample.
  [[nodiscard]] const Vector<Scalar>& mean() const { return mean_; }
  /// W, with one direction in each column.
  [[nodiscard]] const Matrix<Scalar>& basis() const { return basis_; }

  [[nodiscard]] Matrix<Scalar> project(const MatrixView<Scalar>& samples,
                                       const Execution& policy = {}) const {
    kernels::require_samples(samples, mean_.size());
    const Matrix<Scalar> centred = kernels::offsets(samples, mean_);
    // The left operand is the one that gets packed, so a few probes go there in place of the basis.
    if (samples.cols() < dimension())
      return kernels::transposed(kernels::inner_products<Scalar>(centred, basis_, policy));
    return kernels::inner_products<Scalar>(basis_, centred, policy);
  }

  void save(Writer& out) const { out.write(mean_, basis_); }
  static LinearProjection load(Reader& in) { return {in.read<Vector<Scalar>>(), in.read<Matrix<Scalar>>()}; }

 private:
  Vector<Scalar> mean_;
  Matrix<Scalar> basis_;
};

}  // namespace lineament
