// A subspace that was fitted beforehand, on other data.
#pragma once

#include <concepts>
#include <string>

#include <lineament/core/execution.hpp>

namespace lineament {

/// Lets a fitted model stand as a stage. Its fit learns nothing, and gives a copy of the model.
template <class Model>
struct Pretrained {
  Model model;  ///< Any model of a `SubspaceModel`.

  static std::string tag() { return "pretrained"; }

  template <class Scalar>
  requires requires(const Model fitted, Matrix<Scalar> samples) {
    { fitted.project(samples, Execution()) } -> std::same_as<Matrix<Scalar>>;
  }
  [[nodiscard]] Model fit(const Matrix<Scalar>& /*samples*/, const Execution& /*policy*/ = {}) const {
    return model;
  }
};

template <class Model>
Pretrained(Model) -> Pretrained<Model>;

}  // namespace lineament
