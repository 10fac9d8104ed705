// Ridge regression with many outputs.
#pragma once

#include <cmath>
#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/solve.hpp>
#include <lineament/core/archive.hpp>
#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/tiles.hpp>

namespace lineament {

/// y = target_mean + W^T (x - input_mean).
template <class Scalar>
class LinearMap {
 public:
  /// `weights` has a column for each output.
  LinearMap(Vector<Scalar> input_mean, const Matrix<Scalar>& weights, Vector<Scalar> target_mean)
      : input_mean_(std::move(input_mean)), target_mean_(std::move(target_mean)) {
    detail::require(
        weights.size() > 0 && weights.rows() == input_mean_.size() && weights.cols() == target_mean_.size(),
        "expected ", input_mean_.size(), " by ", target_mean_.size(), " weights, got ", weights.rows(),
        " by ", weights.cols());
    weights_ = kernels::Panels<Scalar>(weights);
  }

  [[nodiscard]] Matrix<Scalar> weights() const { return weights_.columns(); }

  [[nodiscard]] Matrix<Scalar> predict(const MatrixView<Scalar>& inputs, const Execution& policy = {}) const {
    kernels::require_samples(inputs, input_mean_.size());
    const Matrix<Scalar> centred = kernels::offsets(inputs, input_mean_);
    Matrix<Scalar> outputs = kernels::all_pairs<kernels::ProductTerm, Scalar>(weights_, centred, policy);
    outputs.colwise() += target_mean_;
    return outputs;
  }

  void save(Writer& out) const { out.write(input_mean_, weights(), target_mean_); }

  static LinearMap load(Reader& in) {
    return {in.read<Vector<Scalar>>(), in.read<Matrix<Scalar>>(), in.read<Vector<Scalar>>()};
  }

 private:
  Vector<Scalar> input_mean_;
  kernels::Panels<Scalar> weights_;
  Vector<Scalar> target_mean_;
};

/// Minimises sum |y - prediction|^2 + s |W|^2, with no penalty on the means.
struct Ridge {
  /// s as a share of the mean eigenvalue of the inputs' scatter, so that their units do not matter.
  double shrinkage = 0.01;

  static std::string tag() { return "ridge"; }

  template <class Scalar>
  [[nodiscard]] LinearMap<Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                      const Execution& policy = {}) const {
    detail::require(shrinkage >= 0 && std::isfinite(shrinkage), "expected a shrinkage of at least 0, got ",
                    shrinkage);
    detail::require(inputs.cols() == targets.cols(), "expected a target for each of ", inputs.cols(),
                    " inputs, got ", targets.cols());
    const Centred<Scalar> centred(inputs);
    Vector<Scalar> target_mean = mean_of<Scalar>(targets);
    const Matrix<Scalar> residuals = kernels::transposed<Matrix<Scalar>>(targets.colwise() - target_mean);
    return {centred.mean(), weights(centred, residuals, policy), std::move(target_mean)};
  }

 private:
  /// (Z Z^T + s I)^-1 Z R, which is also Z (Z^T Z + s I)^-1 R.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> weights(const Centred<Scalar>& inputs, const Matrix<Scalar>& residuals,
                                       const Execution& policy) const {
    Matrix<Scalar> moments = inputs.moments(policy);
    if (moments.trace() <= inputs.noise_floor())
      return Matrix<Scalar>::Zero(inputs.length(), residuals.cols());
    const Scalar mean_eigenvalue = moments.trace() / static_cast<Scalar>(inputs.max_rank());
    const Scalar shift = static_cast<Scalar>(shrinkage) * mean_eigenvalue;
    const auto solve = [&](const Matrix<Scalar>& right) {
      return Cholesky<Scalar>(std::move(moments), shift, policy).solve(right, policy);
    };
    if (!inputs.is_tall()) return solve(inputs.combine(residuals, policy));

    // Centring puts the all-ones vector in the null space. R has no part along it, so filling it in changes
    // nothing, and lets a shrinkage of 0 work.
    moments.array() += mean_eigenvalue / static_cast<Scalar>(inputs.count());
    return inputs.combine(solve(residuals), policy);
  }
};

}  // namespace lineament
