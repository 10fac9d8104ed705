// A subspace that was fitted beforehand, on other data.
#pragma once

#include <concepts>
#include <string>

#include <lineament/core/diagnostics.hpp>
#include <lineament/core/execution.hpp>

namespace lineament {

/// Lets a fitted model stand as a stage. Its fit learns nothing, and gives a copy of the model.
template <class Model>
struct Pretrained {
  Model model;  ///< Any model of a `SubspaceModel`.

  static std::string tag() { return "pretrained"; }

  /// A copy of the model.
  template <class Scalar>
  requires detail::has_project<Model, Scalar, Matrix<Scalar>>
  [[nodiscard]] Model fit(const Matrix<Scalar>& /*samples*/, const Execution& /*policy*/ = {}) const {
    return model;
  }
};

template <class Model>
Pretrained(Model) -> Pretrained<Model>;

}  // namespace lineament
