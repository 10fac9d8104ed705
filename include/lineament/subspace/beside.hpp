// Two subspaces of the same samples, side by side.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// What `Beside` fits.
template <class Scalar, class First, class Second>
class BesideModel {
 public:
  static constexpr bool affine = Affine<First> && Affine<Second>;

  /// The second model's coordinates are multiplied by the gain.
  BesideModel(First first, Second second, Scalar gain)
      : first_(std::move(first)), second_(std::move(second)), gain_(gain) {}

  [[nodiscard]] Index dimension() const { return first_.dimension() + second_.dimension(); }

  [[nodiscard]] Matrix<Scalar> project(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    return join(first_.project(samples, policy), second_.project(samples, policy));
  }

  /// The coordinates of both models, one above the other.
  [[nodiscard]] Matrix<Scalar> join(const Matrix<Scalar>& top, Matrix<Scalar> bottom) const {
    kernels::scale(bottom.data(), gain_, bottom.size());
    Matrix<Scalar> both(top.rows() + bottom.rows(), top.cols());
    for (Index j = 0; j < both.cols(); ++j)
      std::copy_n(&bottom(0, j), bottom.rows(), std::copy_n(&top(0, j), top.rows(), &both(0, j)));
    return both;
  }

  void save(Writer& out) const { out.write(first_, second_, gain_); }
  static BesideModel load(Reader& in) { return {in.read<First>(), in.read<Second>(), in.read<Scalar>()}; }

 private:
  First first_;
  Second second_;
  Scalar gain_;
};

/// A `SubspaceModel` with the coordinates of two others.
template <class First, class Second>
struct Beside {
  // With {}, asking whether one with a `Pretrained` part has a default would be an error.
  First first;    ///< Gives the first coordinates.
  Second second;  ///< Gives the rest.

  /// Over the training samples, the norm of the second coordinates is this times that of the first.
  double balance = 1;

  static std::string tag() { return '(' + detail::tags_of<First, Second>(", ") + ')'; }

  /// What it fits.
  template <class Scalar>
  using Model = BesideModel<Scalar, ModelOf<First, Matrix<Scalar>>, ModelOf<Second, Matrix<Scalar>>>;

  template <class Scalar>
  requires SubspaceModel<First, Scalar> && SubspaceModel<Second, Scalar>
  [[nodiscard]] Projected<Model<Scalar>, Scalar> fit_and_project(const Matrix<Scalar>& samples, Labels labels,
                                                                 const Execution& policy) const {
    detail::require(balance > 0 && balance <= 1e6, "expected a balance above 0 and at most 1e6, got ",
                    balance);
    auto top = lineament::fit_and_project(first, samples, labels, policy);
    auto bottom = lineament::fit_and_project(second, samples, labels, policy);
    const auto norm = [](const Matrix<Scalar>& values) {
      return kernels::norm(values.data(), values.size());
    };
    const Scalar gain = norm(bottom.coordinates) > 0
                            ? static_cast<Scalar>(balance) * norm(top.coordinates) / norm(bottom.coordinates)
                            : 1;
    Model<Scalar> model(std::move(top.model), std::move(bottom.model), gain);
    Matrix<Scalar> coordinates = model.join(top.coordinates, std::move(bottom.coordinates));
    return {std::move(model), std::move(coordinates)};
  }

  template <class Scalar>
  [[nodiscard]] Model<Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                  const Execution& policy = {}) const {
    return fit_and_project(samples, labels, policy).model;
  }
};

template <class First, class Second, class... Options>
Beside(First, Second, Options...) -> Beside<First, Second>;

}  // namespace lineament
