// Regression that also keeps classes apart: the discriminative term of Zou and Yuen (2012).
#pragma once

#include <cmath>
#include <string>

#include <lineament/algebra/centred.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/core/labels.hpp>

namespace lineament {

/// To a linear regressor's objective this adds  pull x (the scatter of the outputs within classes) - push x
/// (their scatter between classes).  Stretching the inputs' two scatters by 1 + pull and 1 - push, and the
/// targets' by the inverse, leaves their cross-moments alone, and so gives just that optimum.
template <class Regress>
struct Discriminative {
  Regress regressor{};  ///< Is fitted to the moved targets.
  double pull = 0.5;    ///< How strongly a class's outputs are drawn together.
  double push = 0.3;    ///< How strongly classes are driven apart.

  static std::string tag() { return detail::text("discriminative(", Regress::tag(), ')'); }

  template <class Scalar>
  requires Regressor<Regress, Scalar>
  [[nodiscard]] MapOf<Regress, Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                           Labels labels, const Execution& policy = {}) const {
    detail::require(pull >= 0 && std::isfinite(pull) && push >= 0 && push < 1,
                    "expected a pull of at least 0 and a push from 0 to below 1, got ", pull, " and ", push);
    kernels::require_pairs(inputs, targets);
    const Groups classes = classes_of(labels, inputs.cols());
    const auto within = static_cast<Scalar>(std::sqrt(1 + pull));
    const auto between = static_cast<Scalar>(std::sqrt(1 - push));
    return regressor.fit(stretched(inputs, classes, within, between),
                         stretched(targets, classes, 1 / within, 1 / between), policy);
  }

  /// Without labels there is nothing to add.
  template <class Scalar>
  requires Regressor<Regress, Scalar>
  [[nodiscard]] MapOf<Regress, Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                           const Execution& policy = {}) const {
    return regressor.fit(inputs, targets, policy);
  }

 private:
  /// mean + between (class mean - mean) + within (sample - class mean).
  template <class Scalar>
  static Matrix<Scalar> stretched(Matrix<Scalar> samples, const Groups& classes, Scalar within,
                                  Scalar between) {
    const Vector<Scalar> mean = mean_of<Scalar>(samples);
    const Matrix<Scalar> class_means = group_means(samples, classes);
    kernels::scale(samples.data(), within, samples.size());
    for (Index c = 0; c < class_means.cols(); ++c) {
      for (const Index i : detail::at(classes, c)) {
        kernels::add_scaled(&samples(0, i), between - within, &class_means(0, c), mean.size());
        kernels::add_scaled(&samples(0, i), 1 - between, mean.data(), mean.size());
      }
    }
    return samples;
  }
};

template <class Regress, class... Options>
Discriminative(Regress, Options...) -> Discriminative<Regress>;

}  // namespace lineament
