// Regression from the coordinates that a subspace model gives the inputs.
#pragma once

#include <string>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// What `InSubspace` fits.
template <class Scalar, class Projection, class Map>
class InSubspaceModel {
 public:
  /// The map takes the projection's coordinates.
  InSubspaceModel(Projection projection, Map map)
      : projection_(std::move(projection)), map_(std::move(map)) {}

  [[nodiscard]] Matrix<Scalar> predict(const Matrix<Scalar>& inputs, const Execution& policy = {}) const {
    return map_.predict(projection_.project(inputs, policy), policy);
  }

  void save(Writer& out) const { out.write(projection_, map_); }
  static InSubspaceModel load(Reader& in) { return {in.read<Projection>(), in.read<Map>()}; }

 private:
  Projection projection_;
  Map map_;
};

/// With `Pca` this is principal component regression, and with `KernelPca` its kernel form.
template <class Subspace, class Regress>
struct InSubspace {
  Subspace subspace{};  ///< Is fitted to the inputs.
  Regress regressor{};  ///< Is fitted to their coordinates.

  static std::string tag() { return detail::tags_of<Regress, Subspace>(" in "); }

  template <class Scalar>
  requires Unsupervised<Subspace, Matrix<Scalar>> && Regressor<Regress, Scalar>
  [[nodiscard]] auto fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                         const Execution& policy = {}) const
      -> InSubspaceModel<Scalar, ModelOf<Subspace, Matrix<Scalar>>, MapOf<Regress, Scalar>> {
    auto fitted = lineament::fit_and_project(subspace, inputs, {}, policy);
    return {std::move(fitted.model), regressor.fit(fitted.coordinates, targets, policy)};
  }
};

template <class Subspace, class Regress>
InSubspace(Subspace, Regress) -> InSubspace<Subspace, Regress>;

}  // namespace lineament
