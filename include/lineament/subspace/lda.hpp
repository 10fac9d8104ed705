// Linear discriminant analysis with a shrunk within-class scatter.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/discriminant.hpp>
#include <lineament/algebra/moments.hpp>
#include <lineament/algebra/solve.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/subspace/linear.hpp>

namespace lineament {

/// Maximises w^T Sb w subject to w^T (Sw + s I) w = 1, where Sb and Sw are the scatters between and within
/// classes. The shift s keeps the problem well posed with few samples, so no PCA step is needed.
struct Lda {
  /// s as a share of the mean eigenvalue of Sw over the span of the samples.
  double shrinkage = 0.2;

  /// By default, all that separate the classes: one fewer than there are classes, up to 500.
  std::optional<Index> components = std::nullopt;

  /// At 0 each direction has the same spread within classes, so the best ones count for most. At 1 each has
  /// the same total spread, which makes it rarer for a stranger to lie close to a class.
  double evenness = 0;

  static std::string tag() { return "lda"; }

  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                             const Execution& policy = {}) const {
    if (samples.cols() <= samples.rows()) return fit(Centred<Scalar>(samples), labels, policy);
    return fit(moments_of(samples, labels, policy), policy);
  }

  /// Sb = M M^T has a column of M for each class, so with few classes the eigenproblem is of their size.
  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Moments<Scalar>& stream,
                                             const Execution& policy = {}) const {
    const Spread<Scalar> spread = stream.spread();
    Matrix<Scalar> between = stream.between(policy);
    Matrix<Scalar> both = stream.within();
    kernels::add_scaled<Scalar>(both.data(), 1, between.data(), both.size());
    const auto plan = plan_for(spread, stream.classes(), both.trace(), between.trace());
    if (stream.classes() > stream.length()) {
      return {spread.mean(), detail::directions_over_values(std::move(between), std::move(both), plan.shift,
                                                            plan.wanted, evenness, policy)};
    }
    const Matrix<Scalar> means = stream.class_offsets();
    const Matrix<Scalar> solved = Cholesky<Scalar>(std::move(both), plan.shift, policy).solve(means, policy);
    return {spread.mean(),
            directions(solved, kernels::inner_products<Scalar>(means, solved, policy), plan, policy)};
  }

  /// With E the unit class indicators and G = Z^T Z:  M = Z E, and (St + s I)^-1 M = Z (G + s I)^-1 E.
  template <CentredSamples Samples, class Scalar = typename Samples::Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Samples& samples, Labels labels,
                                             const Execution& policy = {}) const {
    if constexpr (std::same_as<Samples, Centred<Scalar>>) {
      if (!samples.is_tall())
        return {samples.mean(), fit(moments_of(samples.exact(), labels, policy), policy).basis()};
    }
    const Matrix<Scalar> indicators = unit_indicators<Scalar>(labels, samples.count());
    Matrix<Scalar> gram = samples.moments(policy);
    Scalar between = 0;
    for (Index i = 0; i < gram.cols(); ++i) {
      const Scalar* const own = &indicators(0, detail::at(labels, i));
      between += own[i] * kernels::dot(&gram(0, i), own, gram.rows());
    }
    const auto plan = plan_for(samples, indicators.cols(), gram.trace(), between);
    const Matrix<Scalar> solved =
        Cholesky<Scalar>(std::move(gram), plan.shift, policy).solve(indicators, policy);

    // E^T G (G + s I)^-1 E = I - s E^T (G + s I)^-1 E, which keeps the digits of 1 - t.
    Matrix<Scalar> reduced = kernels::inner_products<Scalar>(indicators, solved, policy);
    kernels::scale(reduced.data(), -plan.shift, reduced.size());
    for (Index c = 0; c < reduced.cols(); ++c) reduced(c, c) += 1;
    return {samples.mean(), samples.combine(directions(solved, std::move(reduced), plan, policy), policy)};
  }

 private:
  template <class Scalar>
  struct Plan {
    Scalar total;
    Scalar shift;
    Wanted wanted;
  };

  template <class Scalar>
  static Moments<Scalar> moments_of(const Matrix<Scalar>& samples, Labels labels, const Execution& policy) {
    count_classes(labels, samples.cols());
    Moments<Scalar> moments(samples.rows());
    moments.add(samples, labels, policy);
    return moments;
  }

  /// From the traces of St and Sb.
  template <class Samples, class Scalar>
  [[nodiscard]] Plan<Scalar> plan_for(const Samples& samples, Index classes, Scalar total,
                                      Scalar between) const {
    constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
    detail::require_shrinkage(shrinkage);
    detail::require(evenness >= 0 && evenness <= 1, "expected an evenness from 0 to 1, got ", evenness);
    detail::require(classes >= 2, "LDA needs at least two classes, got one");
    detail::require(total > samples.noise_floor() && between > std::sqrt(epsilon) * total,
                    "LDA needs classes whose means differ, but these are all the same");
    const Scalar shift = detail::shift_for(shrinkage, total - between, total, samples.max_rank());
    const Index count = detail::checked_components(components.value_or(detail::most_discriminants));
    return {total,
            shift,
            {.count = std::min(count, classes - 1),
             .error = std::min(0.01, static_cast<double>(epsilon * total / shift))}};
  }

  /// From A^-1 M and M^T A^-1 M.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> directions(const Matrix<Scalar>& solved, Matrix<Scalar> reduced,
                                          Plan<Scalar> plan, const Execution& policy) const {
    const Matrix<Scalar> vectors = detail::whitening_vectors(
        leading_eigenpairs(std::move(reduced), plan.wanted, policy), plan.shift, plan.total, evenness);
    return kernels::product<Scalar>(solved, vectors, policy);
  }

  /// Entry (i, c) is 1 / sqrt(size of c) if sample i is in class c, and otherwise 0.
  template <class Scalar>
  static Matrix<Scalar> unit_indicators(Labels labels, Index count) {
    const Groups classes = classes_of(labels, count);
    Matrix<Scalar> indicators = Matrix<Scalar>::Zero(count, std::ssize(classes));
    for (Index i = 0; i < count; ++i) {
      const Index label = detail::at(labels, i);
      indicators(i, label) = 1 / std::sqrt(static_cast<Scalar>(detail::at(classes, label).size()));
    }
    return indicators;
  }
};

}  // namespace lineament
