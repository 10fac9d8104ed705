// Fits any linear model in the 8-bit format.
#pragma once

#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/subspace/quantised_projection.hpp>

namespace lineament {

/// Wraps a recipe whose model is a `LinearProjection` or a `LinearMap`. One that can be fitted to `Centred`
/// samples is fitted in the integer format too.
template <class Linear>
struct Quantised {
  Linear linear{};  ///< The recipe to wrap.

  /// Whether it can be fitted to rounded samples.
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
    // The exact directions are freed before the model is built, which then reuses their memory.
    auto [mean, directions] = [&] {
      const auto exact = lineament::fit(linear, centred, labels, policy);
      return std::pair(exact.mean(), QuantisedProjection<Scalar>::rounded(exact, policy));
    }();
    QuantisedProjection<Scalar> model(std::move(mean), std::move(directions));
    Matrix<Scalar> coordinates = centred.rounded() ? model.project_offsets(*centred.rounded(), policy)
                                                   : model.project(samples, policy);
    return {std::move(model), std::move(coordinates)};
  }
};

template <class Linear>
Quantised(Linear) -> Quantised<Linear>;

}  // namespace lineament
