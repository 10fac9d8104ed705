// Three ways to fit a linear map with many outputs. Each minimises sum |y - prediction|^2 + s |W|^2, with no
// penalty on the means. A shrinkage is s as a share of the mean eigenvalue of the inputs' scatter, so that
// their units do not matter.
#pragma once

#include <cmath>
#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/solve.hpp>
#include <lineament/regress/linear_map.hpp>
#include <lineament/regress/pair_moments.hpp>

namespace lineament {
namespace detail {

/// With centred inputs Z and targets Y, the optimum has W^T (Z Z^T + s I) = Y Z^T.
template <class Scalar, class Inputs = Centred<Scalar>>
struct LinearProblem {
  Inputs z;
  Matrix<Scalar> moments;
  Scalar mean_eigenvalue;
  Scalar shift;

  template <class Solve>
  static LinearMap<Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets, double shrinkage,
                               const Execution& policy, const Solve& solve) {
    kernels::require_pairs(inputs, targets);
    return fit_to(Inputs(inputs), mean_of<Scalar>(targets), shrinkage, policy, solve);
  }

  /// solve(problem) gives W^T. It is not called if the inputs do not vary.
  template <class Solve>
  static LinearMap<Scalar> fit_to(Inputs inputs, Vector<Scalar> target_mean, double shrinkage,
                                  const Execution& policy, const Solve& solve) {
    require(shrinkage >= 0 && std::isfinite(shrinkage), "expected a shrinkage of at least 0, got ",
            shrinkage);
    LinearProblem problem{std::move(inputs), {}, 0, 0};
    problem.moments = problem.z.moments(policy);
    if (problem.moments.trace() <= problem.z.noise_floor())
      return {problem.z.mean(), Matrix<Scalar>::Zero(problem.z.length(), target_mean.size()), target_mean};
    problem.mean_eigenvalue = problem.moments.trace() / static_cast<Scalar>(problem.z.max_rank());
    problem.shift = static_cast<Scalar>(shrinkage) * problem.mean_eigenvalue;
    return {problem.z.mean(), kernels::transposed<Matrix<Scalar>>(solve(problem)), std::move(target_mean)};
  }

  /// Y F^T, for an F with a column for each pair. Its rows are centred, so that the targets need not be.
  static Matrix<Scalar> weigh(const Matrix<Scalar>& targets, const Matrix<Scalar>& factors,
                              const Execution& policy) {
    Matrix<Scalar> by_pair = kernels::transposed(factors);
    for (Index j = 0; j < by_pair.cols(); ++j) kernels::remove_mean(&by_pair(0, j), by_pair.rows());
    return kernels::product<Scalar>(targets, by_pair, policy);
  }
};

}  // namespace detail

/// In closed form.
struct Ridge {
  double shrinkage = 0.01;  ///< As a share of the mean eigenvalue of the inputs' scatter.

  static std::string tag() { return "ridge"; }

  template <class Scalar>
  [[nodiscard]] LinearMap<Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                      const Execution& policy = {}) const {
    using Problem = detail::LinearProblem<Scalar>;
    return Problem::fit(inputs, targets, shrinkage, policy, [&](Problem& problem) {
      const bool tall = problem.z.is_tall();
      // Centring puts the all-ones vector in the null space of Z^T Z. Filling it in changes nothing, and lets
      // a shrinkage of 0 work.
      if (tall)
        kernels::shift(problem.moments.data(), problem.mean_eigenvalue / static_cast<Scalar>(inputs.cols()),
                       problem.moments.size());
      const Cholesky<Scalar> root(std::move(problem.moments), problem.shift, policy);
      // (Z Z^T + s I)^-1 Z = Z (Z^T Z + s I)^-1.
      if (tall) return Problem::weigh(targets, root.solve_right(problem.z.exact(), policy), policy);
      return root.solve_right(Problem::weigh(targets, problem.z.exact(), policy), policy);
    });
  }

  template <class Scalar>
  [[nodiscard]] LinearMap<Scalar> fit(const PairMoments<Scalar>& pairs, const Execution& policy = {}) const {
    using Problem = detail::LinearProblem<Scalar, Scatter<Scalar>>;
    return Problem::fit_to(pairs.inputs(), pairs.target_mean(), shrinkage, policy, [&](Problem& problem) {
      return Cholesky<Scalar>(std::move(problem.moments), problem.shift, policy)
          .solve_right(pairs.cross(), policy);
    });
  }
};

/// No shrinkage. Where the pairs leave the map open, it is the one with the smallest weights.
struct LeastSquares {
  static std::string tag() { return "least-squares"; }

  template <class Scalar>
  [[nodiscard]] LinearMap<Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                      const Execution& policy = {}) const {
    using Problem = detail::LinearProblem<Scalar>;
    return Problem::fit(inputs, targets, 0, policy, [&](Problem& problem) {
      const auto axes = principal_axes(problem.z, std::move(problem.moments), {}, policy);
      Matrix<Scalar> along = Problem::weigh(
          targets, kernels::inner_products<Scalar>(axes.vectors, problem.z.exact(), policy), policy);
      kernels::scale_columns(along, [&](Index k) { return 1 / axes.values[k]; });
      return kernels::product<Scalar>(along, kernels::transposed(axes.vectors), policy);
    });
  }
};

/// Steepest descent from W = 0, with an exact line search. It tends to the answer of `Ridge`, slowly if the
/// inputs are strongly correlated.
struct GradientDescent {
  double shrinkage = 0.01;  ///< As for `Ridge`.

  /// It stops after this many steps, or once the gradient has fallen to this share of the first.
  Index iterations = 1000;
  double tolerance = 1e-6;  ///< How small the gradient must become.

  static std::string tag() { return "gradient-descent"; }

  template <class Scalar>
  [[nodiscard]] LinearMap<Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                      const Execution& policy = {}) const {
    using Problem = detail::LinearProblem<Scalar>;
    detail::require(iterations >= 1 && tolerance >= 0,
                    "expected at least 1 iteration and a tolerance of at least 0, got ", iterations, " and ",
                    tolerance);
    return Problem::fit(inputs, targets, shrinkage, policy, [&](Problem& problem) {
      const Matrix<Scalar>& z = problem.z.exact();
      Matrix<Scalar> curvature =
          problem.z.is_tall() ? kernels::scatter<Scalar>(z, policy) : std::move(problem.moments);
      for (Index k = 0; k < curvature.rows(); ++k) curvature(k, k) += problem.shift;
      return descend(curvature, Problem::weigh(targets, z, policy), policy);
    });
  }

 private:
  /// Along the downhill direction D, the objective is least after a step of |D|^2 / (D . D curvature).
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> descend(const Matrix<Scalar>& curvature, Matrix<Scalar> downhill,
                                       const Execution& policy) const {
    const Index size = downhill.size();
    Matrix<Scalar> weights = Matrix<Scalar>::Zero(downhill.rows(), downhill.cols());
    const Scalar enough = static_cast<Scalar>(tolerance) * kernels::norm(downhill.data(), size);
    for (Index i = 0; i < iterations; ++i) {
      const Matrix<Scalar> turn = kernels::product<Scalar>(downhill, curvature, policy);
      const Scalar slope = kernels::norm(downhill.data(), size);
      const Scalar bend = kernels::dot(downhill.data(), turn.data(), size);
      if (slope <= enough || bend <= 0) break;
      kernels::add_scaled(weights.data(), slope * slope / bend, downhill.data(), size);
      kernels::add_scaled(downhill.data(), -slope * slope / bend, turn.data(), size);
    }
    return weights;
  }
};

}  // namespace lineament
