// Choosing among regressors by their error on pairs that they were not fitted to.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Fits the best of the candidates. A fold is a run of consecutive pairs, so put related pairs side by side.
template <class Regress>
struct CrossValidated {
  /// Of those that tie, or with one pair only, the first is taken.
  std::vector<Regress> candidates{};
  Index folds = 3;  ///< Each is a run of consecutive pairs.

  /// The choice rests on at most this many outputs, evenly spread. 0 takes all, as `Patchwise` needs.
  Index outputs = 0;

  static std::string tag() { return Regress::tag(); }

  template <class Scalar>
  requires Regressor<Regress, Scalar>
  [[nodiscard]] MapOf<Regress, Scalar> fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                           const Execution& policy = {}) const {
    const std::vector<double> held_out = errors(inputs, targets, policy);
    return detail::at(candidates, std::ranges::min_element(held_out) - held_out.begin())
        .fit(inputs, targets, policy);
  }

  /// Each candidate's sum of squared errors over the folds.
  template <class Scalar>
  [[nodiscard]] std::vector<double> errors(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                           const Execution& policy = {}) const {
    detail::require(!candidates.empty() && folds >= 2 && outputs >= 0,
                    "expected at least 1 candidate, 2 folds and 0 outputs, got ", candidates.size(), ", ",
                    folds, " and ", outputs);
    kernels::require_pairs(inputs, targets);
    const Matrix<Scalar> judged = spread_rows(targets);
    const Index count = inputs.cols();
    const Index parts = std::min(folds, count);
    std::vector<double> sums(candidates.size());
    for (Index fold = 0; fold < parts && count > 1; ++fold) {
      std::vector<Index> kept;
      std::vector<Index> held;
      for (Index i = 0; i < count; ++i) (i * parts / count == fold ? held : kept).push_back(i);
      const Matrix<Scalar> known = select_columns(inputs, kept);
      const Matrix<Scalar> answers = select_columns(judged, kept);
      const Matrix<Scalar> unseen = select_columns(inputs, held);
      const Matrix<Scalar> truth = select_columns(judged, held);
      policy.run(std::ssize(candidates), [&](Index i) {
        const Vector<Scalar> each = kernels::squared_errors(
            detail::at(candidates, i).fit(known, answers, policy).predict(unseen, policy), truth);
        detail::at(sums, i) += std::accumulate(each.data(), each.data() + each.size(), 0.0);
      });
    }
    return sums;
  }

 private:
  /// The step is the golden ratio, so that the rows do not fall in one column of an image.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> spread_rows(const Matrix<Scalar>& targets) const {
    if (outputs == 0 || outputs >= targets.rows()) return targets;
    std::vector<Index> rows;
    for (Index i = 1; i <= outputs; ++i) rows.push_back(i * 618 % 1000 * targets.rows() / 1000);
    Matrix<Scalar> chosen(outputs, targets.cols());
    for (Index j = 0; j < targets.cols(); ++j) {
      for (Index i = 0; i < outputs; ++i) chosen(i, j) = targets(detail::at(rows, i), j);
    }
    return chosen;
  }
};

}  // namespace lineament
