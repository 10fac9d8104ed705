// k-means: Lloyd's iterations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <lineament/cluster/centres.hpp>
#include <lineament/cluster/starts.hpp>
#include <lineament/kernels/nearest.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Where k-means puts its first centres.
enum class KMeansStart {
  spread,  // k-means++
  even,    // evenly spaced, from each value's minimum to its maximum
};

/// Lowers the sum of squared distances to the nearest centre. The model has fewer centres than `clusters`
/// only if the data has fewer different samples.
struct KMeans {
  Index clusters = 8;  ///< How many to find.

  /// The most that are run; it stops sooner once no sample changes its cluster.
  Index iterations = 100;

  KMeansStart start = KMeansStart::spread;  ///< How the first centres are chosen.
  std::uint64_t seed = 0;

  static std::string tag() { return "kmeans"; }

  template <class Scalar>
  [[nodiscard]] Centres<Scalar> fit(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    detail::require(clusters >= 1, "expected at least 1 cluster, got ", clusters);
    detail::require(iterations >= 0, "expected at least 0 iterations, got ", iterations);
    kernels::require_training_samples<Scalar>(samples);

    Matrix<Scalar> centres = start == KMeansStart::even
                                 ? detail::even_start(samples, clusters, policy)
                                 : detail::spread_start(samples, clusters, Random(seed), policy);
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
          labels_(detail::to_size(samples.cols()), nobody),
          sums_(Matrix<double>::Zero(samples.rows(), count)),
          sizes_(Vector<double>::Zero(count)) {}

    /// Returns whether any sample moved. An empty cluster takes the worst-served sample of a larger one.
    bool update(kernels::Nearest<Scalar> nearest) {
      std::vector<Index> movers;
      for (Index i = 0; i < samples_.cols(); ++i) {
        if (detail::at(nearest.centre, i) != detail::at(labels_, i)) movers.push_back(i);
      }
      for (std::size_t i = 0; i < movers.size(); ++i) {
        kernels::prefetch(&samples_(0, movers[std::min(i + 8, movers.size() - 1)]), samples_.rows());
        move(movers[i], detail::at(nearest.centre, movers[i]));
      }
      for (Index cluster = 0; cluster < sizes_.size(); ++cluster) {
        while (sizes_[cluster] == 0) {
          Index worst = 0;
          nearest.squared_distance.maxCoeff(&worst);
          nearest.squared_distance[worst] = -1;
          if (sizes_[detail::at(labels_, worst)] > 1) move(worst, cluster);
        }
      }
      return !movers.empty();
    }

    [[nodiscard]] Matrix<Scalar> means() const {
      return (sums_.array().rowwise() / sizes_.transpose().array()).template cast<Scalar>();
    }

   private:
    static constexpr Index nobody = -1;

    void move(Index sample, Index cluster) {
      const Index previous = std::exchange(detail::at(labels_, sample), cluster);
      if (previous == cluster) return;
      if (previous != nobody) add(sample, previous, -1);
      add(sample, cluster, 1);
    }

    void add(Index sample, Index cluster, double weight) {
      kernels::accumulate(&sums_(0, cluster), &samples_(0, sample), samples_.rows(), weight);
      sizes_[cluster] += weight;
    }

    const Matrix<Scalar>& samples_;
    std::vector<Index> labels_;
    Matrix<double> sums_;
    Vector<double> sizes_;
  };
};

}  // namespace lineament
