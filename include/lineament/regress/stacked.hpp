// One regressor that corrects another.
#pragma once

#include <string>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// What `Stacked` fits.
template <class Scalar, class Base, class Correction>
class StackedModel {
 public:
  /// Its prediction is the sum of both.
  StackedModel(Base base, Correction correction)
      : base_(std::move(base)), correction_(std::move(correction)) {}

  [[nodiscard]] Matrix<Scalar> predict(const Matrix<Scalar>& inputs, const Execution& policy = {}) const {
    Matrix<Scalar> outputs = base_.predict(inputs, policy);
    const Matrix<Scalar> change = correction_.predict(inputs, policy);
    detail::require(change.size() == outputs.size(), "expected a correction of ", outputs.rows(),
                    " values, got ", change.rows());
    kernels::add_scaled<Scalar>(outputs.data(), 1, change.data(), outputs.size());
    return outputs;
  }

  void save(Writer& out) const { out.write(base_, correction_); }
  static StackedModel load(Reader& in) { return {in.read<Base>(), in.read<Correction>()}; }

 private:
  Base base_;
  Correction correction_;
};

/// `correction` is fitted to what `base` leaves, so shrinking it pulls the result towards `base`, not zero.
template <class Base, class Correction>
struct Stacked {
  Base base{};              ///< Is fitted first.
  Correction correction{};  ///< Is fitted to the errors of that.

  static std::string tag() { return detail::tags_of<Base, Correction>(" + "); }

  template <class Scalar>
  requires Regressor<Base, Scalar> && Regressor<Correction, Scalar>
  [[nodiscard]] auto fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                         const Execution& policy = {}) const
      -> StackedModel<Scalar, MapOf<Base, Scalar>, MapOf<Correction, Scalar>> {
    auto first = base.fit(inputs, targets, policy);
    Matrix<Scalar> left = first.predict(inputs, policy);
    left = targets - left;
    return {std::move(first), correction.fit(inputs, left, policy)};
  }
};

template <class Base, class Correction>
Stacked(Base, Correction) -> Stacked<Base, Correction>;

}  // namespace lineament
