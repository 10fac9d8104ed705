// Linear discriminant analysis that also learns to ignore known degradations.
#pragma once

#include <cmath>
#include <span>
#include <utility>

#include <lineament/algebra/discriminant.hpp>
#include <lineament/algebra/moments.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/subspace/linear.hpp>

namespace lineament {

/// Every training sample again, after one kind of degradation.
template <class Scalar>
struct Nuisance {
  Matrix<Scalar> samples;  ///< In the order of the clean ones.

  /// What the changes add to the scatter within classes: so many times their second moment, and so many times
  /// that of their mean. The mean change is what makes strangers who share a degradation look alike.
  double weight = 0;
  double shared_weight = 0;  ///< For the mean change.
};

/// The scatter between classes is of the clean samples alone, since degraded ones would blur the classes.
struct NuisanceLda {
  Index components = 256;  ///< The most directions to keep.

  /// As a share of the mean variance within classes.
  double shrinkage = 0.35;

  /// Each direction is divided by its ratio of between to within variance, to this power.
  double flattening = 0.2;

  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Matrix<Scalar>& clean, Labels labels,
                                             std::span<const Nuisance<Scalar>> nuisances,
                                             const Execution& policy = {}) const {
    detail::require_shrinkage(shrinkage);
    const Index classes = count_classes(labels, clean.cols());
    detail::require(classes >= 2 && classes < clean.cols(),
                    "expected two classes or more, and one with several samples");
    Moments<Scalar> moments(clean.rows());
    moments.add(clean, labels, policy);
    Matrix<Scalar> within = moments.within() / static_cast<Scalar>(clean.cols() - classes);
    const Scalar shift = static_cast<Scalar>(shrinkage) * within.trace() / static_cast<Scalar>(clean.rows());
    for (const Nuisance<Scalar>& nuisance : nuisances) add(within, clean, nuisance, policy);

    const Matrix<Scalar> between = moments.between(policy) / static_cast<Scalar>(clean.cols());
    Matrix<Scalar> basis = detail::directions_over_values<Scalar>(
        between, between + within, shift, {.count = detail::checked_components(components)}, 0, policy);
    const Matrix<Scalar> moved = kernels::product<Scalar>(between, basis, policy);
    kernels::scale_columns(basis, [&](Index j) {
      return std::pow(kernels::dot(&basis(0, j), &moved(0, j), basis.rows()),
                      static_cast<Scalar>(-flattening));
    });
    return {moments.spread().mean(), std::move(basis)};
  }

 private:
  template <class Scalar>
  static void add(Matrix<Scalar>& within, const Matrix<Scalar>& clean, const Nuisance<Scalar>& nuisance,
                  const Execution& policy) {
    kernels::require_samples<Scalar>(nuisance.samples, clean.rows());
    kernels::require_targets(clean.cols(), nuisance.samples.cols());
    const auto add_moment = [&](const Matrix<Scalar>& changes, double weight) {
      kernels::add_scaled(within.data(), static_cast<Scalar>(weight / static_cast<double>(changes.cols())),
                          kernels::scatter<Scalar>(changes, policy).data(), within.size());
    };
    const Matrix<Scalar> changes = nuisance.samples - clean;
    add_moment(changes, nuisance.weight);
    add_moment(changes.rowwise().mean(), nuisance.shared_weight);
  }
};

}  // namespace lineament
