// Ways to compare two vectors. A metric prepares each vector once, sums a term over their values, and turns
// the sum into a score that is larger for more alike and at most `perfect`.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>
#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Minus the distance.
struct Euclidean {
  using Term = kernels::SquaredDifferenceTerm;
  static constexpr std::string_view name = "euclidean";
  static constexpr double perfect = 0;

  template <class Scalar>
  static void prepare(Matrix<Scalar>& /*samples*/) {}

  template <class Scalar>
  static void to_scores(Matrix<Scalar>& sums) {
    sums = -sums.cwiseSqrt();
  }
};

/// The cosine of the angle, and 0 for a zero vector.
struct Cosine {
  using Term = kernels::ProductTerm;
  static constexpr std::string_view name = "cosine";
  static constexpr double perfect = 1;

  template <class Scalar>
  static void prepare(Matrix<Scalar>& samples) {
    for (Index j = 0; j < samples.cols(); ++j) kernels::normalise(&samples(0, j), samples.rows());
  }

  template <class Scalar>
  static void to_scores(Matrix<Scalar>& sums) {
    for (Scalar& sum : std::span(sums.data(), detail::to_size(sums.size()))) sum = std::min<Scalar>(sum, 1);
  }
};

/// Minus the sum of (a - b)^2 / (a + b), for histograms.
struct ChiSquare {
  using Term = kernels::ChiSquareTerm;
  static constexpr std::string_view name = "chi-square";
  static constexpr double perfect = 0;

  template <class Scalar>
  static void prepare(Matrix<Scalar>& samples) {
    if (samples.size() == 0) return;
    const Scalar least = samples.minCoeff();
    detail::require(least >= 0, "the chi-square distance is for histograms: expected no negative value, got ",
                    least);
  }

  template <class Scalar>
  static void to_scores(Matrix<Scalar>& sums) {
    sums = -sums;
  }
};

}  // namespace lineament
