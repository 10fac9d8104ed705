// From impostors' scores to a cautious table of their quantiles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <vector>

#include <lineament/calibration/impostor_distribution.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/core/random.hpp>

namespace lineament::detail {

/// One sample of one person, scored against the templates of another.
struct ImpostorScore {
  double score;
  std::int32_t probe;
  std::int32_t target;

  auto operator<=>(const ImpostorScore&) const = default;
};

/// The evidence is the number of distinct pairs of people. A quantile that about 30 pairs pass is taken as
/// observed. Above those the tail is normal, fitted to the mean excess. From where the data would show a
/// score once in 30 tries, the tail is exponential, which is heavier.
///
/// Comparisons that share a person go together. So each quantile is the 90th percentile over random
/// reweightings of the people: the Bayesian bootstrap.
class QuantileBootstrap {
  using Table = ImpostorDistribution;

 public:
  /// For at least one comparison.
  LINEAMENT_FUNCTION static Vector<double> quantiles(std::vector<ImpostorScore> comparisons, Random& random);

  /// How many random numbers `quantiles` takes.
  static Index draws_for(const std::vector<ImpostorScore>& comparisons) {
    return resamples * count_people(comparisons);
  }

 private:
  static constexpr Index levels = Table::levels;
  static constexpr Index resamples = 100;
  static constexpr double support = 30;

  /// The density over the tail: also the mean of a normal variable, given that it passes z.
  static double normal_hazard(double z) {
    return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2 / Table::normal_tail(z);
  }

  /// The last level that is passed with at least this chance, and never one in the bulk of the scores.
  static Index level_at(double chance) {
    Index level = 3;
    while (level + 1 < levels && Table::normal_tail(Table::z_of(level + 1)) >= chance) ++level;
    return level;
  }

  static Index count_people(const std::vector<ImpostorScore>& comparisons) {
    std::int32_t last = 0;
    for (const ImpostorScore& comparison : comparisons)
      last = std::max({last, comparison.probe, comparison.target});
    return last + 1;
  }

  LINEAMENT_FUNCTION static Index count_pairs(const std::vector<ImpostorScore>& comparisons);

  /// For comparisons sorted from the highest score, each weighted by both of its people.
  static Vector<double> weighted_quantiles(const std::vector<ImpostorScore>& sorted,
                                           const std::vector<double>& weights, double pairs) {
    const auto weight_of = [&](const ImpostorScore& comparison) {
      return at(weights, comparison.probe) * at(weights, comparison.target);
    };
    double total = 0;
    for (const ImpostorScore& comparison : sorted) total += weight_of(comparison);

    Vector<double> scores(levels);
    const Index observed = level_at(support / pairs);
    double passed = 0;
    double passed_scores = 0;
    double mean_excess = 0;
    auto next = sorted.begin();
    for (Index level = observed; level >= 0; --level) {
      for (const double enough = total * Table::normal_tail(Table::z_of(level)); passed < enough; ++next) {
        passed += weight_of(*next);
        passed_scores += weight_of(*next) * next->score;
      }
      scores[level] = std::prev(next)->score;
      if (level == observed) mean_excess = std::max(0.0, passed_scores / passed - scores[level]);
    }

    const double sigma = mean_excess / (normal_hazard(Table::z_of(observed)) - Table::z_of(observed));
    const Index normal = level_at(1 / (support * pairs));
    for (Index level = observed + 1; level < levels; ++level) {
      const double rarer =
          std::log(Table::normal_tail(Table::z_of(level - 1)) / Table::normal_tail(Table::z_of(level)));
      scores[level] = scores[level - 1] +
                      sigma * (level <= normal ? Table::z_of(1) : rarer / normal_hazard(Table::z_of(normal)));
    }
    return scores;
  }
};

#if LINEAMENT_DEFINITIONS
Vector<double> QuantileBootstrap::quantiles(std::vector<ImpostorScore> comparisons, Random& random) {
  const auto pairs = static_cast<double>(count_pairs(comparisons));
  std::sort(comparisons.begin(), comparisons.end(), std::greater{});
  std::array<std::array<double, resamples>, levels> draws{};
  std::vector<double> weights(to_size(count_people(comparisons)));
  for (Index i = 0; i < resamples; ++i) {
    for (double& weight : weights) weight = random.exponential();
    const Vector<double> scores = weighted_quantiles(comparisons, weights, pairs);
    for (Index level = 0; level < levels; ++level) at(at(draws, level), i) = scores[level];
  }
  Vector<double> cautious(levels);
  for (Index level = 0; level < levels; ++level) {
    auto& scores = at(draws, level);
    std::sort(scores.begin(), scores.end());
    cautious[level] = scores[resamples * 9 / 10];
  }
  return cautious;
}

Index QuantileBootstrap::count_pairs(const std::vector<ImpostorScore>& comparisons) {
  std::vector<std::int64_t> pairs;
  for (const ImpostorScore& comparison : comparisons) {
    const auto [low, high] = std::minmax(comparison.probe, comparison.target);
    pairs.push_back(std::int64_t{low} << 32 | high);
  }
  std::sort(pairs.begin(), pairs.end());
  return std::unique(pairs.begin(), pairs.end()) - pairs.begin();
}
#endif

}  // namespace lineament::detail
