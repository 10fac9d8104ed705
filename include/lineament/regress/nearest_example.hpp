// The regressor that answers with the target of the nearest training input.
#pragma once

#include <string>
#include <utility>

#include <lineament/cluster/centres.hpp>
#include <lineament/core/columns.hpp>

namespace lineament {

/// It keeps every pair.
template <class Scalar>
class Examples {
 public:
  /// There is a target for each input.
  Examples(Centres<Scalar> inputs, Matrix<Scalar> targets)
      : inputs_(std::move(inputs)), targets_(std::move(targets)) {
    kernels::require_pairs(inputs_.centres(), targets_);
    kernels::require_training_samples<Scalar>(targets_);
  }

  [[nodiscard]] Matrix<Scalar> predict(const MatrixView<Scalar>& inputs, const Execution& policy = {}) const {
    return select_columns(targets_, inputs_.assign(inputs, policy));
  }

  void save(Writer& out) const { out.write(inputs_, targets_); }
  static Examples load(Reader& in) { return {in.read<Centres<Scalar>>(), in.read<Matrix<Scalar>>()}; }

 private:
  Centres<Scalar> inputs_;
  Matrix<Scalar> targets_;
};

/// A `Regressor` that gives the target of the nearest training input.
struct NearestExample {
  static std::string tag() { return "nearest-example"; }

  template <class Scalar>
  [[nodiscard]] Examples<Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                     const Execution& /*policy*/ = {}) const {
    return {Centres<Scalar>(inputs), targets};
  }
};

}  // namespace lineament
