// k-means: Lloyd's iterations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <lineament/cluster/centres.hpp>
#include <lineament/core/random.hpp>
#include <lineament/kernels/nearest.hpp>

namespace lineament {

enum class KMeansStart {
  spread,  // k-means++ (Arthur and Vassilvitskii 2007)
  even,    // evenly spaced, from each value's minimum to its maximum
};

/// Lowers the sum of squared distances to the nearest centre. The model has fewer centres than `clusters`
/// only if the data has fewer different samples.
struct KMeans {
  Index clusters = 8;

  /// The most that are run; it stops sooner once no sample changes its cluster.
  Index iterations = 100;

  KMeansStart start = KMeansStart::spread;
  std::uint64_t seed = 0;

  static std::string tag() { return "kmeans"; }

  template <class Scalar>
  [[nodiscard]] Centres<Scalar> fit(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    detail::require(clusters >= 1, "expected at least 1 cluster, got ", clusters);
    detail::require(iterations >= 0, "expected at least 0 iterations, got ", iterations);
    kernels::require_training_samples<Scalar>(samples);

    Matrix<Scalar> centres = spread_start(samples, policy);
    if (start == KMeansStart::even) centres = even_start(samples, centres.cols());
    Tally<Scalar> tally(samples, centres.cols());
    for (Index i = 0; i < iterations; ++i) {
      if (!tally.update(kernels::nearest<Scalar>(kernels::Panels<Scalar>(centres), samples, policy))) break;
      centres = tally.means();
    }
    return Centres<Scalar>(std::move(centres));
  }

 private:
  /// The sum of each cluster's samples, kept up to date by moving only those that change cluster.
  template <class Scalar>
  class Tally {
   public:
    Tally(const Matrix<Scalar>& samples, Index count)
        : samples_(samples),
          owners_(detail::to_size(samples.cols()), nobody),
          sums_(Matrix<double>::Zero(samples.rows(), count)),
          sizes_(Vector<double>::Zero(count)) {}

    /// Returns whether any sample moved. An empty cluster takes the worst-served sample of a larger one.
    bool update(kernels::Nearest<Scalar> nearest) {
      const bool moved = nearest.centre != owners_;
      for (Index i = 0; i < samples_.cols(); ++i) move(i, detail::at(nearest.centre, i));
      for (Index cluster = 0; cluster < sizes_.size(); ++cluster) {
        while (sizes_[cluster] == 0) {
          Index worst = 0;
          nearest.squared_distance.maxCoeff(&worst);
          nearest.squared_distance[worst] = -1;
          if (sizes_[detail::at(owners_, worst)] > 1) move(worst, cluster);
        }
      }
      return moved;
    }

    [[nodiscard]] Matrix<Scalar> means() const {
      return (sums_.array().rowwise() / sizes_.transpose().array()).template cast<Scalar>();
    }

   private:
    static constexpr Index nobody = -1;

    void move(Index sample, Index cluster) {
      const Index previous = std::exchange(detail::at(owners_, sample), cluster);
      if (previous == cluster) return;
      if (previous != nobody) add(sample, previous, -1);
      add(sample, cluster, 1);
    }

    void add(Index sample, Index cluster, double weight) {
      sums_.col(cluster) += weight * samples_.col(sample).template cast<double>();
      sizes_[cluster] += weight;
    }

    const Matrix<Scalar>& samples_;
    std::vector<Index> owners_;
    Matrix<double> sums_;
    Vector<double> sizes_;
  };

  template <class Scalar>
  static Matrix<Scalar> even_start(const Matrix<Scalar>& samples, Index count) {
    const Vector<Scalar> least = samples.rowwise().minCoeff();
    const Vector<Scalar> range = samples.rowwise().maxCoeff() - least;
    Matrix<Scalar> centres(samples.rows(), count);
    for (Index j = 0; j < count; ++j)
      centres.col(j) = least + static_cast<Scalar>(2 * j + 1) / static_cast<Scalar>(2 * count) * range;
    return centres;
  }

  /// Draws each centre from the samples, with odds in proportion to the squared distance from those so far.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> spread_start(const Matrix<Scalar>& samples, const Execution& policy) const {
    Random random(seed);
    std::vector<Index> chosen{random.below(samples.cols())};
    Vector<double> odds = Vector<double>::Constant(samples.cols(), std::numeric_limits<double>::infinity());
    while (std::ssize(chosen) < clusters) {
      policy.run_blocks(samples.cols(), 4096, [&](Index first, Index count) {
        for (Index i = first; i < first + count; ++i) {
          odds[i] = std::min<double>(odds[i], (samples.col(i) - samples.col(chosen.back())).squaredNorm());
        }
      });
      const double total = odds.sum();
      if (total == 0) break;
      Index drawn = 0;
      double remaining = random.uniform() * total;
      for (Index i = 0; i < odds.size() && remaining >= 0; remaining -= odds[i++]) {
        if (odds[i] > 0) drawn = i;
      }
      chosen.push_back(drawn);
    }
    return select_columns(samples, chosen);
  }
};

}  // namespace lineament
