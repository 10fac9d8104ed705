// The first centres for k-means. There are fewer than asked for only if there are fewer different samples.
#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/core/random.hpp>

namespace lineament::detail {

/// Lowers each of the `least` squared distances to that of its sample from the centre.
template <class Scalar>
void approach(const Matrix<Scalar>& samples, Index centre, std::vector<double>& least,
              const Execution& policy) {
  policy.run_blocks(samples.cols(), 4096, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      at(least, i) = std::min<double>(at(least, i), (samples.col(i) - samples.col(centre)).squaredNorm());
  });
}

/// k-means++ (Arthur and Vassilvitskii 2007): each centre is drawn from the samples, with odds of its weight
/// times its squared distance from the centres so far.
template <class Scalar>
Matrix<Scalar> draw_centres(const Matrix<Scalar>& samples, const std::vector<double>& weights, Index count,
                            Random& random, const Execution& policy) {
  std::vector<Index> chosen;
  std::vector<double> least(weights.size(), std::numeric_limits<double>::infinity());
  std::vector<double> running(weights.size());
  std::partial_sum(weights.begin(), weights.end(), running.begin());
  while (std::ssize(chosen) < count && running.back() > 0) {
    chosen.push_back(std::upper_bound(running.begin(), running.end() - 1, random.uniform() * running.back()) -
                     running.begin());
    approach(samples, chosen.back(), least, policy);
    double total = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) running[i] = total += weights[i] * least[i];
  }
  return select_columns(samples, chosen);
}

/// Many samples are first thinned to a weighted pool, half of it drawn by squared distance so that small,
/// far clusters are in it (after Bachem, Lucic and Krause 2018).
template <class Scalar>
Matrix<Scalar> spread_start(const Matrix<Scalar>& samples, Index count, Random random,
                            const Execution& policy) {
  constexpr Index pool_per_centre = 128;
  const Index all = samples.cols();
  if (all / pool_per_centre / 4 >= count) {
    std::vector<double> squares(to_size(all), std::numeric_limits<double>::infinity());
    approach(samples, random.below(all), squares, policy);
    const double mean = std::reduce(squares.begin(), squares.end()) / static_cast<double>(all) +
                        std::numeric_limits<double>::min();
    const double half_share = static_cast<double>(pool_per_centre * count) / static_cast<double>(2 * all);
    std::vector<Index> pool;
    std::vector<double> weights;
    for (Index i = 0; i < all; ++i) {
      const double chance = std::min(1.0, half_share * (1 + at(squares, i) / mean));
      if (i > 0 && random.uniform() >= chance) continue;
      pool.push_back(i);
      weights.push_back(1 / chance);
    }
    Matrix<Scalar> centres = draw_centres(select_columns(samples, pool), weights, count, random, policy);
    if (centres.cols() == count) return centres;
  }
  return draw_centres(samples, std::vector<double>(to_size(all), 1), count, random, policy);
}

/// Evenly spaced between each value's minimum and maximum.
template <class Scalar>
Matrix<Scalar> even_start(const Matrix<Scalar>& samples, Index count, const Execution& policy) {
  const Vector<Scalar> least = samples.rowwise().minCoeff();
  const Vector<Scalar> range = samples.rowwise().maxCoeff() - least;
  Matrix<Scalar> centres = spread_start(samples, count, Random(0), policy);  // to count the different samples
  for (Index j = 0; j < centres.cols(); ++j)
    centres.col(j) = least + static_cast<Scalar>(2 * j + 1) / static_cast<Scalar>(2 * centres.cols()) * range;
  return centres;
}

}  // namespace lineament::detail
