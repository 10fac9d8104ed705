// Regression to the leading principal components of the targets.
#pragma once

#include <string>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/regress/linear_map.hpp>
#include <lineament/subspace/pca.hpp>

namespace lineament {

/// What `LowRank` fits.
template <class Scalar, class Map>
class LowRankMap {
 public:
  /// The second map takes the outputs of the first.
  LowRankMap(Map to_components, QuantisedMap<Scalar> to_targets)
      : to_components_(std::move(to_components)), to_targets_(std::move(to_targets)) {}

  [[nodiscard]] Matrix<Scalar> predict(const Matrix<Scalar>& inputs, const Execution& policy = {}) const {
    return to_targets_.predict(to_components_.predict(inputs, policy), policy);
  }

  void save(Writer& out) const { out.write(to_components_, to_targets_); }
  static LowRankMap load(Reader& in) { return {in.read<Map>(), in.read<QuantisedMap<Scalar>>()}; }

 private:
  Map to_components_;
  QuantisedMap<Scalar> to_targets_;
};

/// For many targets that move together, such as the points of a shape. The components are kept in 8 bits.
template <class Regress>
struct LowRank {
  Regress regressor{};  ///< Predicts the components.
  Index rank = 32;      ///< How many components there are.

  static std::string tag() { return "low-rank(" + std::string(Regress::tag()) + ")"; }

  template <class Scalar>
  requires Regressor<Regress, Scalar>
  [[nodiscard]] auto fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                         const Execution& policy = {}) const -> LowRankMap<Scalar, MapOf<Regress, Scalar>> {
    kernels::require_pairs(inputs, targets);
    const PcaModel<Scalar> pca = Pca{.components = rank}.fit(targets, policy);
    const LinearMap<Scalar> back(Vector<Scalar>::Zero(pca.dimension()), kernels::transposed(pca.basis()),
                                 pca.mean());
    return {regressor.fit(inputs, pca.project(targets, policy), policy), back.quantised(policy)};
  }
};

template <class Regress, class... Options>
LowRank(Regress, Options...) -> LowRank<Regress>;

}  // namespace lineament
