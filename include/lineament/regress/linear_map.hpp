// The model of every linear regressor:  y = target_mean + W^T (x - input_mean).
#pragma once

#include <utility>

#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/tiles.hpp>
#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>
#include <lineament/subspace/quantised_projection.hpp>

namespace lineament {

/// A `LinearMap` in the 8-bit format, whose products a device may take over.
template <class Scalar>
class QuantisedMap {
 public:
  /// The projection gives one coordinate for each value of the mean.
  QuantisedMap(QuantisedProjection<Scalar> projection, Vector<Scalar> target_mean)
      : projection_(std::move(projection)), target_mean_(std::move(target_mean)) {
    detail::require(projection_.dimension() == target_mean_.size(), "expected weights for ",
                    target_mean_.size(), " outputs");
  }

  [[nodiscard]] Matrix<Scalar> predict(const MatrixView<Scalar>& inputs, const Execution& policy = {}) const {
    return kernels::moved(projection_.project(inputs, policy), target_mean_);
  }

  void save(Writer& out) const { out.write(projection_, target_mean_); }
  static QuantisedMap load(Reader& in) {
    return {in.read<QuantisedProjection<Scalar>>(), in.read<Vector<Scalar>>()};
  }

 private:
  QuantisedProjection<Scalar> projection_;
  Vector<Scalar> target_mean_;
};

/// What a linear regressor fits.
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

  /// W, with a column for each output.
  [[nodiscard]] Matrix<Scalar> weights() const { return weights_.columns(); }

  /// The same map in 8 bits.
  [[nodiscard]] QuantisedMap<Scalar> quantised(const Execution& policy = {}) const {
    return {QuantisedProjection<Scalar>({input_mean_, weights()}, policy), target_mean_};
  }

  [[nodiscard]] Matrix<Scalar> predict(const MatrixView<Scalar>& inputs, const Execution& policy = {}) const {
    kernels::require_samples(inputs, input_mean_.size());
    const Matrix<Scalar> centred = kernels::offsets(inputs, input_mean_);
    return kernels::moved(kernels::all_pairs<kernels::ProductTerm, Scalar>(weights_, centred, policy),
                          target_mean_);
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

}  // namespace lineament
