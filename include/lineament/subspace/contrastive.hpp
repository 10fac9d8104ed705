// Refines a linear projection for the cosine, by gradient descent on a contrastive loss. LDA treats all pairs
// of classes alike; this attends to those that lie close, which are the ones that cause false accepts.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/labels.hpp>
#include <lineament/subspace/nuisance_lda.hpp>

namespace lineament {

/// The loss is the mean over genuine pairs of  log(1 + Z exp(-sharpness (cosine - margin))),  where Z is the
/// sum of exp(sharpness cosine) over a batch's impostor pairs, for each genuine one. All pairs share Z, as
/// they will share one threshold.
struct ContrastiveRefinement {
  Index steps = 600;  ///< Of gradient descent.

  /// Genuine pairs in a batch. Each first sample also meets twice as many others.
  Index pairs = 384;
  double sharpness = 26;  ///< In the loss.
  double margin = 0.1;    ///< In the loss.

  /// The size of a step, as a share of that of the starting weights, and the pull back towards those.
  double rate = 0.05;
  double pull = 0.015;  ///< Towards the starting weights, at each step.

  /// The share of samples that are taken from a nuisance.
  double degraded = 0.75;

  /// Each run of `block` values is blanked with the chance `dropout`.
  Index block = 1;
  double dropout = 0.1;  ///< The chance that a block is blanked.

  std::uint64_t seed = 0;

  /// The result is the mean of the weights over the last two thirds of the steps.
  template <class Scalar>
  [[nodiscard]] LinearProjection<Scalar> refine(const LinearProjection<Scalar>& start,
                                                const Matrix<Scalar>& clean, Labels labels,
                                                std::span<const Nuisance<Scalar>> nuisances,
                                                const Execution& policy = {}) const {
    detail::require(steps >= 1 && pairs >= 1 && block >= 1,
                    "expected at least 1 step, pair and value a block");
    kernels::require_samples<Scalar>(clean, start.mean().size());
    const Groups partners = partners_of(classes_of(labels, clean.cols()));
    Random random(seed);
    Matrix<Scalar> weights = start.basis();
    Matrix<Scalar> momentum = Matrix<Scalar>::Zero(weights.rows(), weights.cols());
    Matrix<Scalar> mean = momentum;
    const Index skipped = steps / 3;
    for (Index step = 0; step < steps; ++step) {
      const std::vector<Index> batch = draw_batch(partners, clean.cols(), random);
      const Matrix<Scalar> inputs = views_of(batch, start.mean(), clean, nuisances, random);
      const Matrix<Scalar> slopes =
          gradient(kernels::inner_products<Scalar>(weights, inputs, policy), batch, labels, policy);
      const Matrix<Scalar> uphill = kernels::product<Scalar>(inputs, kernels::transposed(slopes), policy);
      momentum = Scalar{0.9F} * momentum + Scalar{0.1F} / std::max(uphill.norm(), Scalar{1e-20F}) * uphill;
      weights -= static_cast<Scalar>(rate) * start.basis().norm() * momentum +
                 static_cast<Scalar>(pull) * (weights - start.basis());
      if (step >= skipped) mean += weights / static_cast<Scalar>(steps - skipped);
    }
    return {start.mean(), std::move(mean)};
  }

 private:
  /// The classes that make genuine pairs, each listed once for every further sample, up to six times.
  static Groups partners_of(const Groups& classes) {
    Groups listed;
    for (const std::vector<Index>& own : classes)
      listed.insert(listed.end(), std::min<std::size_t>(own.size() - 1, 6), own);
    detail::require(!listed.empty(), "expected a class with several samples");
    return listed;
  }

  /// The first samples of the pairs, the second ones, and then any others.
  [[nodiscard]] std::vector<Index> draw_batch(const Groups& partners, Index samples, Random& random) const {
    std::vector<Index> batch(detail::to_size(4 * pairs));
    for (Index& sample : batch) sample = random.below(samples);
    for (Index i = 0; i < pairs; ++i) {
      const std::vector<Index>& own = detail::at(partners, random.below(std::ssize(partners)));
      const Index first = random.below(std::ssize(own));
      detail::at(batch, i) = detail::at(own, first);
      detail::at(batch, pairs + i) =
          detail::at(own, (first + 1 + random.below(std::ssize(own) - 1)) % std::ssize(own));
    }
    return batch;
  }

  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> views_of(const std::vector<Index>& batch, const Vector<Scalar>& mean,
                                        const Matrix<Scalar>& clean,
                                        std::span<const Nuisance<Scalar>> nuisances, Random& random) const {
    Matrix<Scalar> inputs(mean.size(), std::ssize(batch));
    for (Index j = 0; j < inputs.cols(); ++j) {
      const Matrix<Scalar>& source = !nuisances.empty() && random.uniform() < degraded
                                         ? detail::at(nuisances, random.below(std::ssize(nuisances))).samples
                                         : clean;
      inputs.col(j) = source.col(detail::at(batch, j)) - mean;
      for (Index first = 0; first < inputs.rows(); first += block) {
        if (random.uniform() < dropout)
          std::fill_n(&inputs(first, j), std::min(block, inputs.rows() - first), 0);
      }
    }
    return inputs;
  }

  /// Of the loss, by each output, up to a factor.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> gradient(Matrix<Scalar> outputs, const std::vector<Index>& batch,
                                        Labels labels, const Execution& policy) const {
    const Vector<Scalar> gains =
        kernels::squared_norms(outputs).cwiseMax(Scalar{1e-20F}).cwiseSqrt().cwiseInverse();
    kernels::scale_columns(outputs, [&](Index j) { return gains[j]; });
    const Matrix<Scalar> firsts = outputs.leftCols(pairs);
    const Matrix<Scalar> others = outputs.rightCols(3 * pairs);
    const Matrix<Scalar> by_cosine =
        by_cosines(kernels::inner_products<Scalar>(firsts, others, policy), batch, labels);
    Matrix<Scalar> slopes =
        joined_columns(kernels::product<Scalar>(others, kernels::transposed(by_cosine), policy),
                       kernels::product<Scalar>(firsts, by_cosine, policy));
    for (Index j = 0; j < slopes.cols(); ++j)  // through the division by the norm
      slopes.col(j) = gains[j] * (slopes.col(j) - slopes.col(j).dot(outputs.col(j)) * outputs.col(j));
    return slopes;
  }

  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> by_cosines(const Matrix<Scalar>& cosines, const std::vector<Index>& batch,
                                          Labels labels) const {
    const auto label = [&](Index i) { return detail::at(labels, detail::at(batch, i)); };
    Matrix<Scalar> slopes = (static_cast<Scalar>(sharpness) * cosines).array().exp();
    for (Index j = 0; j < slopes.cols(); ++j) {
      for (Index i = 0; i < pairs; ++i) slopes(i, j) *= static_cast<Scalar>(label(i) != label(pairs + j));
    }
    const Scalar impostors = std::max(slopes.sum() / static_cast<Scalar>(pairs), Scalar{1e-20F});
    const Vector<Scalar> misses = Vector<Scalar>::NullaryExpr(pairs, [&](Index i) {
      const double lead = sharpness * (static_cast<double>(cosines(i, i)) - margin);
      return impostors / (impostors + static_cast<Scalar>(std::exp(lead)));
    });
    slopes *= misses.mean() / impostors;
    for (Index i = 0; i < pairs; ++i) slopes(i, i) = -misses[i];
    return slopes;
  }
};

}  // namespace lineament
