// From a false-accept rate and the people now enrolled to the score that a probe must pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/calibration/evidence.hpp>
#include <lineament/calibration/impostor_distribution.hpp>
#include <lineament/calibration/template_counts.hpp>
#include <lineament/calibration/thresholds.hpp>
#include <lineament/core/linkage.hpp>

namespace lineament {

/// What a gallery knows of strangers' scores, and the rate at which it may name strangers.
class Calibration {
 public:
  /// With nothing measured and no shipped model, nobody is ever named.
  Calibration(Evidence evidence, double false_accept, detail::MeasuredImpostors impostors = {})
      : evidence_(evidence), impostors_(std::move(impostors)) {
    set_false_accept(false_accept);
  }

  /// With the user's own threshold, which stays the same however many people are enrolled.
  static Calibration stated(double threshold) {
    detail::require(std::isfinite(threshold), "expected a finite threshold, got ", threshold);
    Calibration calibration({}, default_false_accept);
    calibration.stated_ = threshold;
    return calibration;
  }

  /// The user's own threshold, if there is one. The false-accept rate is then unknown.
  [[nodiscard]] std::optional<double> stated_threshold() const { return stated_; }
  /// How many people it had to go on.
  [[nodiscard]] Evidence evidence() const { return evidence_; }
  /// The share of strangers' probes that may get a name.
  [[nodiscard]] double false_accept() const { return false_accept_; }
  /// The bound on the scores, if they were measured and have one.
  [[nodiscard]] std::optional<double> perfect_score() const { return impostors_.scale.perfect; }

  /// Whether it has a threshold, or can vouch for its rate. If not, nobody is named.
  [[nodiscard]] bool can_name() const {
    return stated_ ||
           ((evidence_.shipped || !impostors_.distributions.empty()) && evidence_.vouches_for(false_accept_));
  }

  /// Why `can_name()` is false, and what to do about it.
  [[nodiscard]] std::string advice() const {
    if (can_name()) return {};
    return "nobody will be named, as " + (evidence_.vouches_for(false_accept_)
                                              ? "calibration was turned off, or does not suit the matcher"
                                              : evidence_.shortfall(false_accept_));
  }

  /// Throws `InputError` for a rate that the evidence cannot vouch for.
  void set_false_accept(double rate) {
    detail::require(!stated_,
                    "the gallery has a threshold of your own, so it has no false-accept rate to set");
    evidence_.require_for(rate);
    false_accept_ = rate;
  }

  /// The scores that a stranger passes, against any of these people and in any of so many tries, with at most
  /// the false-accept rate.
  [[nodiscard]] LINEAMENT_FUNCTION Thresholds thresholds(const TemplateCounts& people,
                                                         double tries = 1) const;

  /// One of the thresholds, raised by as much as takes the one for condition 0 to a person's floor.
  [[nodiscard]] double with_floor(const Thresholds& shared, Index condition,
                                  std::optional<double> floor) const {
    if (!floor || *floor <= shared[0]) return shared[condition];
    const detail::ScoreScale& scale = impostors_.scale;
    return scale.restore(scale.stretch(shared[condition]) +
                         (scale.stretch(*floor) - scale.stretch(shared[0])));
  }

  void save(Writer& out) const {
    out.write(evidence_.people, evidence_.strangers, evidence_.shipped, false_accept_,
              impostors_.scale.perfect, impostors_.distributions, stated_);
  }

  static Calibration load(Reader& in) {
    Evidence evidence{in.read<Index>(), in.read<Index>(), in.read<bool>()};
    Reader::expect(evidence.people >= 0 && evidence.strangers >= 0, "a count of people");
    const auto rate = in.read<double>();
    const auto perfect = in.read<std::optional<double>>();
    auto kinds = in.read<std::vector<detail::ImpostorsFor>>();
    Reader::expect(
        kinds.empty() || (kinds.front().condition == 0 && kinds.front().templates == detail::Against::all),
        "a summary of strangers against the trained people");
    if (in.version() == 1 && kinds.empty())
      evidence.shipped = false;  // version 1 shipped distributions, not a model
    Calibration calibration(evidence, rate, {{perfect}, std::move(kinds)});
    const auto threshold = in.version() < 3 ? std::nullopt : in.read<std::optional<double>>();
    return threshold ? stated(*threshold) : calibration;
  }

 private:
  /// What a further sample of somebody in the fit counts for, against a newcomer's. It lies near their
  /// others, and so draws few more strangers. Chosen by cross-validation over the people of ORL.
  static constexpr double further_sample = 0.2;

  /// How many comparisons of one distribution's kind a probe gets, against each kind of template.
  struct Comparisons {
    const detail::ImpostorDistribution* distribution;
    double trained = 0;
    double added = 0;
    double degraded = 0;
  };

  static Comparisons count_comparisons(const detail::ImpostorsFor& kind, const TemplateCounts& people) {
    const detail::ImpostorDistribution& table = kind.distribution;
    Comparisons count{&table};
    for (const auto& [each, number] : people.groups()) {
      const auto weight = static_cast<double>(number);
      if (kind.templates == detail::Against::all) count.trained += weight * table.comparisons(each.trained);
      if (kind.templates == detail::Against::degraded) {
        count.degraded += weight * table.comparisons(each.degraded);
      } else {  // few pairs stand behind the distributions for added templates alone
        count.added += weight * (each.trained > 0 ? further_sample * table.share_of_person(each.added)
                                                  : table.comparisons(each.added));
      }
    }
    return count;
  }

  /// The chances against each person are added up, which can only overstate that of passing once.
  static double chance_of(const std::vector<Comparisons>& kinds, double score) {
    Comparisons worst{};
    for (const Comparisons& kind : kinds) {
      const double chance = kind.distribution->chance(score);
      worst.trained = std::max(worst.trained, kind.trained * chance);
      worst.added = std::max(worst.added, kind.added * chance);
      worst.degraded = std::max(worst.degraded, kind.degraded * chance);
    }
    return std::max(worst.trained + worst.added, worst.degraded);
  }

  /// By bisection.
  [[nodiscard]] double threshold(const TemplateCounts& people, Index condition, double rate) const {
    std::vector<Comparisons> kinds;
    double low = std::numeric_limits<double>::max();
    double high = -low;
    for (const detail::ImpostorsFor& kind : impostors_.distributions) {
      if (kind.condition != condition && kind.condition != 0) continue;
      kinds.push_back(count_comparisons(kind, people));
      low = std::min(low, kind.distribution.lowest());
      high = std::max(high, kind.distribution.highest());
    }
    for (int halving = 0; halving < 32; ++halving) {
      const double middle = (low + high) / 2;
      (chance_of(kinds, middle) > rate ? low : high) = middle;
    }
    return impostors_.scale.restore(high);
  }

  Evidence evidence_;
  double false_accept_ = default_false_accept;
  detail::MeasuredImpostors impostors_;
  std::optional<double> stated_;
};

#if LINEAMENT_DEFINITIONS
Thresholds Calibration::thresholds(const TemplateCounts& people, double tries) const {
  if (stated_) return Thresholds(std::vector{*stated_});
  if (!can_name() || impostors_.distributions.empty() || people.groups().empty()) return {};
  std::vector<double> values;
  for (const detail::ImpostorsFor& kind : impostors_.distributions) {
    while (std::ssize(values) <= kind.condition)
      values.push_back(threshold(people, std::ssize(values), false_accept_ / tries));
  }
  return Thresholds(std::move(values));
}
#endif

}  // namespace lineament
