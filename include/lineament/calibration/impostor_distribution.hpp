// A cautious summary of the scores that impostors reach in single comparisons. It holds no names or samples.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/serial/archive.hpp>

namespace lineament::detail {

/// A table of quantiles: the scores that are passed as seldom as a normal variable passes z = 0, 1/4, ..., 8.
class ImpostorDistribution {
 public:
  static constexpr Index levels = 33;

  /// `templates` is the mean number that a target had. Leave it empty if a probe meets each person once,
  /// however many templates they have.
  ImpostorDistribution(Vector<double> quantiles, std::optional<double> templates)
      : quantiles_(std::move(quantiles)),
        templates_(templates.value_or(std::numeric_limits<double>::max())) {}

  static double z_of(Index level) { return static_cast<double>(level) / 4; }
  static double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

  [[nodiscard]] double lowest() const { return quantiles_[0]; }
  [[nodiscard]] double highest() const { return quantiles_[levels - 1]; }

  /// The chance that an impostor reaches the score in one comparison.
  [[nodiscard]] double chance(double score) const {
    const double* const table = quantiles_.data();
    const Index above = std::lower_bound(table, table + levels, score) - table;
    if (above == 0) return 1;
    if (above == levels) return 0;
    const double part = (table[above] - score) / (table[above] - table[above - 1]);
    return normal_tail(z_of(above) - part * z_of(1));
  }

  /// How many such comparisons a person with this many templates amounts to, at most.
  [[nodiscard]] double comparisons(Index templates) const {
    return templates == 0 ? 0 : std::max(1.0, share_of_person(templates));
  }

  /// As a share of the templates that the targets had on average.
  [[nodiscard]] double share_of_person(Index templates) const {
    return static_cast<double>(templates) / templates_;
  }

  void save(Writer& out) const { out.write(quantiles_, templates_); }

  static ImpostorDistribution load(Reader& in) {
    ImpostorDistribution result{in.read<Vector<double>>(), in.read<double>()};
    const double* const table = result.quantiles_.data();
    Reader::expect(
        result.quantiles_.size() == levels && std::is_sorted(table, table + levels) && result.templates_ >= 1,
        "a rising summary of strangers' scores");
    return result;
  }

 private:
  Vector<double> quantiles_;
  double templates_;
};

/// Scores crowd together below a perfect score, so distributions are of minus the log of the gap to it.
struct ScoreScale {
  std::optional<double> perfect;

  static constexpr double least_gap = 1e-30;

  [[nodiscard]] double stretch(double score) const {
    return perfect ? -std::log(std::max(*perfect - score, least_gap)) : score;
  }

  [[nodiscard]] double restore(double stretched) const {
    if (!perfect) return stretched;
    return stretched < stretch(*perfect) - 1 ? *perfect - std::exp(-stretched) : *perfect;
  }
};

/// The templates that a distribution bears on: any, those enrolled after the fit, or those of poor quality.
enum class Against { all, added, degraded };

/// The distribution for one kind of comparison. Condition 0 is that of the training samples.
struct ImpostorsFor {
  static constexpr Index most_conditions = 64;

  Index condition;
  Against templates;
  ImpostorDistribution distribution;

  void save(Writer& out) const { out.write(condition, templates, distribution); }

  static ImpostorsFor load(Reader& in) {
    ImpostorsFor kind{in.read<Index>(), in.read<Against>(), in.read<ImpostorDistribution>()};
    Reader::expect(kind.condition >= 0 && kind.condition < most_conditions, "a known condition");
    return kind;
  }
};

/// Where several distributions bear on a comparison, the most cautious one counts.
struct MeasuredImpostors {
  ScoreScale scale{};
  std::vector<ImpostorsFor> distributions{};
};

}  // namespace lineament::detail
