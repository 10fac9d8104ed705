// A linear subspace in the 8-bit format: a quarter of the memory, which is what limits a projection.
#pragma once

#include <lineament/kernels/quantised.hpp>
#include <lineament/subspace/linear.hpp>

namespace lineament {

/// For a direction w with scale a, and an offset z = x - mean with scale b, in n dimensions, a coordinate
/// is off by at most (a |z|_1 + b |w|_1) / 2 + n a b / 4. A scale is the largest magnitude over 127.
template <class Scalar>
class QuantisedProjection {
 public:
  static constexpr bool affine = true;

  /// Rounds the directions.
  explicit QuantisedProjection(const LinearProjection<Scalar>& exact, const Execution& policy = {})
      : QuantisedProjection(exact.mean(), rounded(exact, policy)) {}

  /// From directions that are `rounded` already.
  QuantisedProjection(Vector<Scalar> mean, kernels::QuantisedVectors<Scalar> directions)
      : mean_(std::move(mean)), weights_(std::move(directions)) {}

  /// The directions in 8 bits.
  static kernels::QuantisedVectors<Scalar> rounded(const LinearProjection<Scalar>& exact,
                                                   const Execution& policy) {
    return {exact.basis(), Vector<Scalar>::Zero(exact.mean().size()), policy};
  }

  [[nodiscard]] Index dimension() const { return weights_.rows().count(); }
  /// Is taken off each sample.
  [[nodiscard]] const Vector<Scalar>& mean() const { return mean_; }

  [[nodiscard]] Matrix<Scalar> project(const MatrixView<Scalar>& samples,
                                       const Execution& policy = {}) const {
    return project_offsets({samples, mean_, policy}, policy);
  }

  /// For samples from which the mean is already taken.
  [[nodiscard]] Matrix<Scalar> project_offsets(const kernels::QuantisedVectors<Scalar>& offsets,
                                               const Execution& policy) const {
    return weights_.products(offsets, policy);
  }

  void save(Writer& out) const { out.write(mean_, weights_); }
  static QuantisedProjection load(Reader& in) { return QuantisedProjection(in); }

 private:
  explicit QuantisedProjection(Reader& in)
      : mean_(in.read<Vector<Scalar>>()), weights_(in.read<kernels::QuantisedWeights<Scalar>>()) {
    Reader::expect(weights_.rows().codes().rows() == kernels::QuantisedVectors<Scalar>::padded(mean_.size()),
                   "directions as long as the mean");
  }

  Vector<Scalar> mean_;
  kernels::QuantisedWeights<Scalar> weights_;
};

}  // namespace lineament
