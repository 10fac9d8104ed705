// Any linear model in the 8-bit format: a quarter of the memory, which is what limits a projection.
#pragma once

#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/kernels/quantised.hpp>
#include <lineament/subspace/linear.hpp>

namespace lineament {

/// For a direction w with scale a, and an offset z = x - mean with scale b, in n dimensions, a coordinate
/// is off by at most (a |z|_1 + b |w|_1) / 2 + n a b / 4. A scale is the largest magnitude over 127.
template <class Scalar>
class QuantisedProjection {
 public:
  static constexpr bool affine = true;

  explicit QuantisedProjection(const LinearProjection<Scalar>& exact, const Execution& policy = {})
      : mean_(exact.mean()), weights_({exact.basis(), Vector<Scalar>::Zero(mean_.size()), policy}) {}

  [[nodiscard]] Index dimension() const { return weights_.rows().count(); }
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

/// Wraps a recipe whose model is a `LinearProjection` or a `LinearMap`. One that can be fitted to `Centred`
/// samples is fitted in the integer format too.
template <class Linear>
struct Quantised {
  Linear linear{};

  template <class Scalar>
  static constexpr bool fits_centred = requires {
    typename ModelOf<Linear, Centred<Scalar>>;
  };

  static std::string tag() { return "quantised(" + std::string(Linear::tag()) + ")"; }

  template <class Scalar>
  requires std::derived_from<ModelOf<Linear, Matrix<Scalar>>, LinearProjection<Scalar>>
  [[nodiscard]] QuantisedProjection<Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                                const Execution& policy = {}) const {
    if constexpr (fits_centred<Scalar>) {
      return fit_and_project(samples, labels, policy).model;
    } else {
      return QuantisedProjection<Scalar>(lineament::fit(linear, samples, labels, policy), policy);
    }
  }

  template <class Scalar>
  requires Unsupervised<Linear, Matrix<Scalar>>
  [[nodiscard]] QuantisedProjection<Scalar> fit(const Matrix<Scalar>& samples,
                                                const Execution& policy = {}) const {
    return fit(samples, Labels{}, policy);
  }

  template <class Scalar>
  requires Regressor<Linear, Scalar>
  [[nodiscard]] auto fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                         const Execution& policy = {}) const {
    return linear.fit(inputs, targets, policy).quantised(policy);
  }

  /// Rounds the samples once for both steps.
  template <class Scalar>
  requires fits_centred<Scalar>
  [[nodiscard]] auto fit_and_project(const Matrix<Scalar>& samples, Labels labels,
                                     const Execution& policy) const
      -> Projected<QuantisedProjection<Scalar>, Scalar> {
    const Centred<Scalar> centred(samples, Precision::eight_bit, policy);
    QuantisedProjection<Scalar> model(lineament::fit(linear, centred, labels, policy), policy);
    Matrix<Scalar> coordinates = centred.rounded() ? model.project_offsets(*centred.rounded(), policy)
                                                   : model.project(samples, policy);
    return {std::move(model), std::move(coordinates)};
  }
};

template <class Linear>
Quantised(Linear) -> Quantised<Linear>;

}  // namespace lineament
