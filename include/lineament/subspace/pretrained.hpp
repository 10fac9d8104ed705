// A linear subspace that was fitted beforehand, on other data.
#pragma once

#include <span>
#include <string>

#include <lineament/core/packed.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// Its fit learns nothing. The model holds a copy of the weights, so a saved one does not depend on them.
struct Pretrained {
  /// The mean, and then each direction.
  std::span<const PackedColumn> columns;

  static std::string tag() { return "pretrained"; }

  template <class Scalar>
  [[nodiscard]] QuantisedProjection<Scalar> fit(const Matrix<Scalar>& samples,
                                                const Execution& policy = {}) const {
    detail::require(columns.size() >= 2, "expected a mean and a direction, got ", columns.size(), " columns");
    kernels::require_length<Scalar>(samples, std::ssize(columns.front().codes));
    return QuantisedProjection<Scalar>({unpack<Scalar>(columns.first(1)), unpack<Scalar>(columns.subspan(1))},
                                       policy);
  }
};

}  // namespace lineament
