// What `NearestNeighbour` compares by. Every metric has these members:
//   scores(templates, probes, policy)  compares each template with each probe; larger is more alike
//   perfect_score()                    bounds the scores
//   fitted                             says whether it derives from training samples, and so has
//   score_anchors()
// It may also `prepare` each template and probe, and give `best_beyond(distance)`: the best score of prepared
// samples that are further apart than that. A search can then pass most templates over.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

#include <lineament/kernels/elementwise.hpp>
#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/tiles.hpp>
#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Minus the distance.
struct Euclidean {
  static constexpr std::string_view name = "euclidean";
  static constexpr bool fitted = false;
  static constexpr double perfect_score() { return 0; }
  static constexpr double best_beyond(double distance) { return -distance; }

  template <class Scalar>
  static Matrix<Scalar> scores(const kernels::Panels<Scalar>& templates, const MatrixView<Scalar>& probes,
                               const Execution& policy, Index first_value = 0) {
    Matrix<Scalar> sums =
        kernels::all_pairs<kernels::SquaredDifferenceTerm, Scalar>(templates, probes, policy, first_value);
    kernels::square_roots(sums.data(), sums.size());  // Eigen's would round by the place in the matrix
    kernels::scale<Scalar>(sums.data(), -1, sums.size());
    return sums;
  }
};

/// Minus the sum of the distances between consecutive runs of values, as between 2DPCA's columns.
struct SummedEuclidean {
  /// The values in each. With 0, a pipeline sets it from the stage before, and any other vector is one run.
  Index run = 0;

  static constexpr std::string_view name = "summed-euclidean";
  static constexpr bool fitted = false;
  static constexpr double perfect_score() { return 0; }

  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> scores(const kernels::Panels<Scalar>& templates,
                                      const MatrixView<Scalar>& probes, const Execution& policy) const {
    detail::require(run >= 0, "expected a run of at least 1 value, got ", run);
    const Index length = run > 0 ? run : probes.rows();
    Matrix<Scalar> sums = Matrix<Scalar>::Zero(templates.rows(), probes.cols());
    for (Index first = 0; first < probes.rows(); first += length) {
      const Matrix<Scalar> part = Euclidean::scores<Scalar>(
          templates, probes.middleRows(first, std::min(length, probes.rows() - first)), policy, first);
      kernels::add_scaled<Scalar>(sums.data(), 1, part.data(), sums.size());
    }
    return sums;
  }

  /// See `ReadsRuns`.
  [[nodiscard]] SummedEuclidean with_runs(Index length) const { return {run == 0 ? length : run}; }

  void save(Writer& out) const { out.write(run); }
  static SummedEuclidean load(Reader& in) { return {in.read<Index>()}; }
};

/// The cosine of the angle, and 0 for a zero vector.
struct Cosine {
  static constexpr std::string_view name = "cosine";
  static constexpr bool fitted = false;
  static constexpr double perfect_score() { return 1; }
  static constexpr double best_beyond(double distance) { return 1 - distance * distance / 2; }

  template <class Scalar>
  static void prepare(Matrix<Scalar>& samples, const Execution& /*policy*/) {
    for (Index j = 0; j < samples.cols(); ++j) kernels::normalise(&samples(0, j), samples.rows());
  }

  template <class Scalar>
  static Matrix<Scalar> scores(const kernels::Panels<Scalar>& templates, const MatrixView<Scalar>& probes,
                               const Execution& policy) {
    Matrix<Scalar> sums = kernels::all_pairs<kernels::ProductTerm, Scalar>(templates, probes, policy);
    for (Scalar& sum : std::span(sums.data(), detail::to_size(sums.size()))) sum = std::min<Scalar>(sum, 1);
    return sums;
  }
};

/// 1 - (1 - cosine) max(1, |a| |b|)^1.25, for samples whose usual norm is 1. Longer ones tend to share an
/// offset, which makes their angle small whoever they show; with a power of 1 the gap, like a distance, would
/// not shrink with it, and the rest is a margin.
struct WaryCosine {
  static constexpr std::string_view name = "wary-cosine";
  static constexpr bool fitted = false;
  static constexpr double perfect_score() { return 1; }

  /// The direction, and then the norm.
  template <class Scalar>
  static void prepare(Matrix<Scalar>& samples, const Execution& /*policy*/) {
    const Index length = samples.rows();
    samples.conservativeResize(length + 1, Eigen::NoChange);
    for (Index j = 0; j < samples.cols(); ++j) {
      samples(length, j) = kernels::norm(&samples(0, j), length);
      kernels::normalise(&samples(0, j), length);
    }
  }

  template <class Scalar>
  static Matrix<Scalar> scores(const kernels::Panels<Scalar>& templates, const MatrixView<Scalar>& probes,
                               const Execution& policy) {
    const Index length = probes.rows() - 1;
    Matrix<Scalar> result = Cosine::scores<Scalar>(templates, probes.topRows(length), policy);
    for (Index j = 0; j < result.cols(); ++j) {
      for (Index i = 0; i < result.rows(); ++i) {
        const Scalar norms =
            std::max<Scalar>(1, templates.row(i)[length * templates.height] * probes(length, j));
        result(i, j) = 1 - (1 - result(i, j)) * norms * std::sqrt(std::sqrt(norms));
      }
    }
    return result;
  }
};

/// Minus the sum of (a - b)^2 / (a + b), for histograms.
struct ChiSquare {
  static constexpr std::string_view name = "chi-square";
  static constexpr bool fitted = false;
  static constexpr double perfect_score() { return 0; }

  template <class Scalar>
  static void prepare(Matrix<Scalar>& samples, const Execution& /*policy*/) {
    if (samples.size() == 0) return;
    const Scalar least = samples.minCoeff();
    detail::require(least >= 0, "the chi-square distance is for histograms: expected no negative value, got ",
                    least);
  }

  template <class Scalar>
  static Matrix<Scalar> scores(const kernels::Panels<Scalar>& templates, const MatrixView<Scalar>& probes,
                               const Execution& policy) {
    return -kernels::all_pairs<kernels::ChiSquareTerm, Scalar>(templates, probes, policy);
  }
};

}  // namespace lineament
