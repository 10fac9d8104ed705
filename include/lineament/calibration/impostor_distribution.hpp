// A cautious summary of the scores that strangers reach in single comparisons. It holds no names or images.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstdint>
#include <functional>
#include <iterator>
#include <numbers>
#include <utility>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament::detail {

/// One sample of one person, scored against the templates of another.
struct Comparison {
  double score;
  std::int32_t probe;
  std::int32_t target;

  auto operator<=>(const Comparison&) const = default;
};

/// The score at each of a fixed ladder of chances: those of a normal variable passing z = 0, 1/4, ..., 8.
///
/// The evidence is the number of distinct pairs of people. Rungs that about 30 pairs pass are observed
/// quantiles. Above them the tail is normal, fitted to the mean excess; from where the data would show it
/// once in 30 tries, it is exponential, which is heavier. Each rung is then the 90th percentile over
/// reweightings of the people (the Bayesian bootstrap), since comparisons that share a person go together.
class Tail {
 public:
  static constexpr Index rungs = 33;

  /// `templates` is the mean number that a target had.
  Tail(Vector<double> ladder, double templates) : ladder_(std::move(ladder)), templates_(templates) {}

  /// There is at least one comparison.
  static Tail fit(std::vector<Comparison> comparisons, double templates, Random& random) {
    const auto pairs = static_cast<double>(count_pairs(comparisons));
    std::sort(comparisons.begin(), comparisons.end(), std::greater{});
    std::array<std::array<double, resamples>, rungs> draws{};
    std::vector<double> weights(to_size(count_people(comparisons)));
    for (Index i = 0; i < resamples; ++i) {
      for (double& weight : weights) weight = random.exponential();
      const Vector<double> scores = ladder(comparisons, weights, pairs);
      for (Index rung = 0; rung < rungs; ++rung) at(at(draws, rung), i) = scores[rung];
    }

    Vector<double> cautious(rungs);
    for (Index rung = 0; rung < rungs; ++rung) {
      auto& scores = at(draws, rung);
      std::sort(scores.begin(), scores.end());
      cautious[rung] = scores[resamples * 9 / 10];
    }
    return {std::move(cautious), templates};
  }

  /// How many random numbers `fit` takes.
  static Index draws_for(const std::vector<Comparison>& comparisons) {
    return resamples * count_people(comparisons);
  }

  [[nodiscard]] double lowest() const { return ladder_[0]; }
  [[nodiscard]] double highest() const { return ladder_[rungs - 1]; }

  /// The chance that a stranger reaches the score in one comparison.
  [[nodiscard]] double chance(double score) const {
    const Index above = std::lower_bound(ladder_.data(), ladder_.data() + rungs, score) - ladder_.data();
    if (above == 0) return 1;
    if (above == rungs) return 0;
    const double part = (ladder_[above] - score) / (ladder_[above] - ladder_[above - 1]);
    return normal_tail(z_of(above) - part * z_of(1));
  }

  /// How many such comparisons a person with this many templates amounts to, at most.
  [[nodiscard]] double comparisons(Index templates) const {
    return templates == 0 ? 0 : std::max(1.0, share_of_person(templates));
  }

  /// Of the templates that the tail's targets had on average.
  [[nodiscard]] double share_of_person(Index templates) const {
    return static_cast<double>(templates) / templates_;
  }

  void save(Writer& out) const { out.write(ladder_, templates_); }

  static Tail load(Reader& in) {
    Tail tail{in.read<Vector<double>>(), in.read<double>()};
    Reader::expect(tail.ladder_.size() == rungs &&
                       std::is_sorted(tail.ladder_.data(), tail.ladder_.data() + rungs) &&
                       tail.templates_ >= 1,
                   "a rising summary of strangers' scores");
    return tail;
  }

 private:
  static constexpr Index resamples = 100;
  static constexpr double support = 30;

  static double z_of(Index rung) { return static_cast<double>(rung) / 4; }
  static double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

  /// The density over the tail: also the mean of a normal variable, given that it passes z.
  static double normal_hazard(double z) {
    return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2 / normal_tail(z);
  }

  /// The last rung that is passed with at least this chance, and never one in the bulk of the scores.
  static Index rung_at(double chance) {
    Index rung = 3;
    while (rung + 1 < rungs && normal_tail(z_of(rung + 1)) >= chance) ++rung;
    return rung;
  }

  static Index count_people(const std::vector<Comparison>& comparisons) {
    std::int32_t last = 0;
    for (const Comparison& comparison : comparisons)
      last = std::max({last, comparison.probe, comparison.target});
    return last + 1;
  }

  static Index count_pairs(const std::vector<Comparison>& comparisons) {
    std::vector<std::int64_t> pairs;
    for (const Comparison& comparison : comparisons) {
      const auto [low, high] = std::minmax(comparison.probe, comparison.target);
      pairs.push_back(std::int64_t{low} << 32 | high);
    }
    std::sort(pairs.begin(), pairs.end());
    return std::unique(pairs.begin(), pairs.end()) - pairs.begin();
  }

  /// For comparisons sorted from the highest score, each weighted by both of its people.
  static Vector<double> ladder(const std::vector<Comparison>& sorted, const std::vector<double>& weights,
                               double pairs) {
    const auto weight_of = [&](const Comparison& comparison) {
      return at(weights, comparison.probe) * at(weights, comparison.target);
    };
    double total = 0;
    for (const Comparison& comparison : sorted) total += weight_of(comparison);

    Vector<double> scores(rungs);
    const Index observed = rung_at(support / pairs);
    double passed = 0;
    double passed_scores = 0;
    double mean_excess = 0;
    auto next = sorted.begin();
    for (Index rung = observed; rung >= 0; --rung) {
      for (const double enough = total * normal_tail(z_of(rung)); passed < enough; ++next) {
        passed += weight_of(*next);
        passed_scores += weight_of(*next) * next->score;
      }
      scores[rung] = std::prev(next)->score;
      if (rung == observed) mean_excess = std::max(0.0, passed_scores / passed - scores[rung]);
    }

    const double sigma = mean_excess / (normal_hazard(z_of(observed)) - z_of(observed));
    const Index normal = rung_at(1 / (support * pairs));
    for (Index rung = observed + 1; rung < rungs; ++rung) {
      const double rarer = std::log(normal_tail(z_of(rung - 1)) / normal_tail(z_of(rung)));
      scores[rung] =
          scores[rung - 1] + sigma * (rung <= normal ? z_of(1) : rarer / normal_hazard(z_of(normal)));
    }
    return scores;
  }

  Vector<double> ladder_;
  double templates_;
};

}  // namespace lineament::detail
