// Linear discriminant analysis with a shrunk within-class scatter.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/discriminant.hpp>
#include <lineament/algebra/solve.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/subspace/linear.hpp>

namespace lineament {

/// Maximises w^T Sb w subject to w^T (Sw + s I) w = 1, where Sb and Sw are the scatters between and within
/// classes. The shift s keeps the problem well posed with few samples, so no PCA step is needed.
struct Lda {
  /// s as a share of the mean eigenvalue of Sw over the span of the samples.
  double shrinkage = 0.2;

  /// By default, all that separate the classes: one fewer than there are classes.
  std::optional<Index> components = std::nullopt;

  /// At 0 each direction has the same spread within classes, so the best ones count for most. At 1 each has
  /// the same total spread, which makes it rarer for a stranger to lie close to a class.
  double evenness = 0;

  static std::string tag() { return "lda"; }

  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                             const Execution& policy = {}) const {
    return fit(Centred<Scalar>(samples), labels, policy);
  }

  /// With E the unit class indicators, Sb = M M^T for M = Z E, so the eigenproblem has only a row per class.
  template <CentredSamples Samples, class Scalar = typename Samples::Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Samples& samples, Labels labels,
                                             const Execution& policy = {}) const {
    using kernels::inner_products;
    using kernels::product;
    detail::require_shrinkage(shrinkage);
    detail::require(evenness >= 0 && evenness <= 1, "expected an evenness from 0 to 1, got ", evenness);
    const Matrix<Scalar> indicators = unit_indicators<Scalar>(labels, samples.count());
    const Index classes = indicators.cols();
    detail::require(classes >= 2,
                    "LDA needs at least two people, got one; eigenfaces and lbph work with one");

    // For a tall Z, the same in terms of G = Z^T Z:  (St + s I)^-1 M = Z (G + s I)^-1 E.
    Matrix<Scalar> moments = samples.moments(policy);
    const bool tall = samples.is_tall();
    const Matrix<Scalar> means =
        tall ? product<Scalar>(moments, indicators, policy) : samples.combine(indicators, policy);
    const Matrix<Scalar>& right = tall ? indicators : means;
    const Scalar total = moments.trace();
    const Scalar between = kernels::dot(right.data(), means.data(), means.size());
    const Scalar negligible = std::sqrt(std::numeric_limits<Scalar>::epsilon()) * total;
    detail::require(total > samples.noise_floor() && between > negligible,
                    "LDA needs classes whose means differ, but these are all the same");

    const Scalar shift = detail::shift_for(shrinkage, total - between, total, samples.max_rank());
    const Matrix<Scalar> solved = Cholesky<Scalar>(std::move(moments), shift, policy).solve(right, policy);
    const Wanted wanted{
        .count = std::min(detail::checked_components(components.value_or(classes)), classes - 1),
        .error = std::min(0.01, static_cast<double>(std::numeric_limits<Scalar>::epsilon() * total / shift))};
    Matrix<Scalar> reduced = inner_products<Scalar>(right, solved, policy);
    if (tall) {  // E^T G (G + s I)^-1 E = I - s E^T (G + s I)^-1 E, which keeps the digits of 1 - t
      kernels::scale(reduced.data(), -shift, reduced.size());
      for (Index c = 0; c < classes; ++c) reduced(c, c) += 1;
    }
    const Matrix<Scalar> vectors = detail::whitening_vectors(
        leading_eigenpairs(std::move(reduced), wanted, policy), shift, total, evenness);
    Matrix<Scalar> directions = product<Scalar>(solved, vectors, policy);
    return {samples.mean(), tall ? samples.combine(directions, policy) : std::move(directions)};
  }

 private:
  /// Entry (i, c) is 1 / sqrt(size of c) if sample i is in class c, and otherwise 0.
  template <class Scalar>
  static Matrix<Scalar> unit_indicators(Labels labels, Index count) {
    const std::vector<Index> sizes = class_sizes(labels, count);
    Matrix<Scalar> indicators = Matrix<Scalar>::Zero(count, std::ssize(sizes));
    for (Index i = 0; i < count; ++i) {
      const Index label = detail::at(labels, i);
      indicators(i, label) = 1 / std::sqrt(static_cast<Scalar>(detail::at(sizes, label)));
    }
    return indicators;
  }
};

}  // namespace lineament
