// A Laplacian eigenmap in its linear form, locality-preserving projections (He and Niyogi 2003).
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/discriminant.hpp>
#include <lineament/algebra/graph.hpp>
#include <lineament/algebra/solve.hpp>
#include <lineament/subspace/linear.hpp>

namespace lineament {

/// Keeps neighbours close: maximises w^T Z D Z^T w subject to w^T (Z L Z^T + s I) w = 1, for centred samples
/// Z and their `NeighbourGraph`. If the graph is in pieces, the first directions tell the pieces apart.
struct LaplacianMap {
  Index neighbours = 5;                      ///< Each sample is joined to so many.
  EdgeWeights weights = EdgeWeights::equal;  ///< Of the graph's edges.

  /// Whether edges stay within a class, when there are labels.
  bool use_labels = true;

  /// s as a share of the mean eigenvalue of Z L Z^T over the span of the samples.
  double shrinkage = 0.1;

  /// By default as for `Lda`, or 20 if there are not two classes.
  std::optional<Index> components = std::nullopt;
  /// The graph takes quadratic time, so beyond this it is of a `balanced_subset`.
  Index most_fitted = 10'000;

  static std::string tag() { return "laplacian"; }

  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Matrix<Scalar>& samples,
                                             const Execution& policy = {}) const {
    return fit(samples, Labels{}, policy);
  }

  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                             const Execution& policy = {}) const {
    detail::require_shrinkage(shrinkage);
    return fit_to_subset(
        samples, use_labels ? labels : Labels{}, most_fitted,
        [&](const Matrix<Scalar>& some, Labels classes) { return fit_all(some, classes, policy); });
  }

 private:
  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> fit_all(const Matrix<Scalar>& samples, Labels classes,
                                                 const Execution& policy) const {
    const Centred<Scalar> centred(samples);
    const NeighbourGraph<Scalar> graph(samples, classes, neighbours, weights, policy);
    const Index last_class = classes.empty() ? 0 : *std::ranges::max_element(classes);
    const Index count = detail::checked_components(
        components.value_or(last_class > 0 ? std::min(last_class, detail::most_discriminants) : 20));
    const Problem<Scalar> problem{
        centred, graph, {.count = std::min(count, centred.max_rank())}, shrinkage, policy};
    return {centred.mean(), centred.is_tall() ? problem.solve_over_samples() : problem.solve_over_values()};
  }

  /// With P = L + D and A = Z P Z^T + s I, the directions are the leading eigenvectors of Z D Z^T against A.
  template <class Scalar>
  struct Problem {
    const Centred<Scalar>& z;
    const NeighbourGraph<Scalar>& graph;
    Wanted wanted;
    double shrinkage;
    const Execution& policy;

    /// From the traces of Z P Z^T and Z D Z^T.
    [[nodiscard]] Scalar shift(Scalar total, Scalar spread) const {
      z.require_variation(spread, "A Laplacian map");
      return detail::shift_for(shrinkage, total - spread, total, z.max_rank());
    }

    [[nodiscard]] Matrix<Scalar> solve_over_values() const {
      Matrix<Scalar> spread = z.exact();
      kernels::scale_columns(spread, [&](Index j) { return graph.degree(j); });
      const Matrix<Scalar> rows = kernels::transposed(z.exact());
      spread = kernels::product<Scalar>(spread, rows, policy);
      Matrix<Scalar> total = kernels::product<Scalar>(graph.apply(z.exact()), rows, policy);
      const Scalar s = shift(total.trace(), spread.trace());
      return detail::directions_over_values(std::move(spread), std::move(total), s, wanted, 0, policy);
    }

    /// With G = Z^T Z and C = P G P + s P:  A^-1 Z = Z P C^-1, so Z^T A^-1 Z = G P C^-1.
    [[nodiscard]] Matrix<Scalar> solve_over_samples() const {
      const Matrix<Scalar> gram = z.moments(policy);
      const Matrix<Scalar> gram_p = graph.apply(gram);
      Scalar spread = 0;
      for (Index j = 0; j < z.count(); ++j) spread += graph.degree(j) * gram(j, j);
      const Scalar s = shift(gram_p.trace(), spread);
      Matrix<Scalar> shifted = kernels::transposed(gram_p);
      for (Index j = 0; j < z.count(); ++j) shifted(j, j) += s;

      const Cholesky<Scalar> root(graph.apply(shifted), 0, policy);
      const auto times_root_d = [&](Matrix<Scalar> rows) {
        kernels::scale_columns(rows, [&](Index j) { return std::sqrt(graph.degree(j)); });
        return rows;
      };
      Matrix<Scalar> reduced =
          times_root_d(kernels::transposed(times_root_d(root.solve_right(gram_p, policy))));
      kernels::mirror_lower(reduced);
      const Matrix<Scalar> vectors = detail::whitening_vectors(
          leading_eigenpairs(std::move(reduced), wanted, policy), s, gram_p.trace());
      return z.combine(kernels::transposed(
                           graph.apply(root.solve_right(times_root_d(kernels::transposed(vectors)), policy))),
                       policy);
    }
  };
};

}  // namespace lineament
