// The measures of recognition, from the scores of probes against everybody in a gallery.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <lineament/eval/estimate.hpp>
#include <lineament/gallery/person.hpp>
#include <lineament/kernels/magnitude.hpp>

namespace lineament {

/// The two errors of verification when a score has to pass the threshold.
struct OperatingPoint {
  double threshold = 0;     ///< The score to pass.
  double false_accept = 0;  ///< The share of impostors' scores that pass.
  double false_reject = 0;  ///< The share of genuine scores that do not.
};

/// A probe is known if its person is in the gallery, and otherwise a stranger. Its score for its own person
/// is genuine, and each of its others is an impostor's. A score passes a threshold by exceeding it.
class Trials {
 public:
  /// `scores` has a row for each of the `gallery` and a column for each probe. Folds may be added in turn.
  template <class Scalar>
  void add(const Matrix<Scalar>& scores, std::span<const Person> gallery,
           std::span<const std::string> probes) {
    detail::require(
        scores.rows() == std::ssize(gallery) && scores.cols() == std::ssize(probes) && !gallery.empty(),
        "expected a score for each of ", gallery.size(), " people and ", probes.size(), " probes, got ",
        scores.rows(), " by ", scores.cols());
    kernels::require_finite(scores.data(), scores.size());
    for (Index j = 0; j < scores.cols(); ++j) {
      const std::string& name = detail::at(probes, j);
      Probe probe{numbers_.try_emplace(name, std::ssize(numbers_)).first->second, {}, {}};
      for (Index i = 0; i < scores.rows(); ++i) {
        if (detail::at(gallery, i).name == name) {
          probe.genuine = scores(i, j);
        } else {
          probe.impostors.push_back(scores(i, j));
        }
      }
      std::sort(probe.impostors.begin(), probe.impostors.end(), std::greater{});
      probes_.push_back(std::move(probe));
    }
  }

  /// The known probes whose own person is among the first k. Ties count against them.
  [[nodiscard]] Estimate rank(Index k = 1) const {
    return share([&](const Probe& probe) { return probe.genuine ? Count{probe.rank() <= k, 1} : Count{}; });
  }

  /// The cumulative match characteristic: rank(1), ..., rank(ranks).
  [[nodiscard]] std::vector<Estimate> cmc(Index ranks) const {
    std::vector<Estimate> curve;
    for (Index k = 1; k <= ranks; ++k) curve.push_back(rank(k));
    return curve;
  }

  /// FAR: the impostors' scores that pass.
  [[nodiscard]] Estimate false_accept(double threshold) const {
    return share([&](const Probe& probe) {
      return Count{probe.passing(threshold), std::ssize(probe.impostors)};
    });
  }

  /// FRR: the genuine scores that do not.
  [[nodiscard]] Estimate false_reject(double threshold) const {
    return share([&](const Probe& probe) {
      return probe.genuine ? Count{*probe.genuine <= threshold, 1} : Count{};
    });
  }

  /// The lowest threshold whose FAR is at most the rate.
  [[nodiscard]] double threshold_for(double false_accept_rate) const {
    return passed_by(impostors(), false_accept_rate);
  }

  /// The genuine scores that pass it.
  [[nodiscard]] Estimate verification(double false_accept_rate) const {
    const double threshold = threshold_for(false_accept_rate);
    return share([&](const Probe& probe) {
      return probe.genuine ? Count{*probe.genuine > threshold, 1} : Count{};
    });
  }

  /// FAR and FRR at each corner of the ROC curve, by rising threshold: just at and just under each genuine
  /// score.
  [[nodiscard]] std::vector<OperatingPoint> roc() const {
    const std::vector<double> wrong = impostors();
    std::vector<double> right;
    for (const Probe& probe : probes_) {
      if (probe.genuine) right.push_back(*probe.genuine);
    }
    std::sort(right.begin(), right.end(), std::greater{});
    std::vector<OperatingPoint> curve;
    if (right.empty() || wrong.empty()) return curve;
    const auto mark = [&](double threshold) {
      const auto passes = [&](const std::vector<double>& scores) {
        return static_cast<double>(count_passing(scores, threshold)) / static_cast<double>(scores.size());
      };
      if (curve.empty() || threshold > curve.back().threshold)
        curve.push_back({threshold, passes(wrong), 1 - passes(right)});
    };
    mark(just_under(std::min(right.back(), wrong.back())));
    std::for_each(right.rbegin(), right.rend(), [&](double score) {
      mark(just_under(score));
      mark(score);
    });
    mark(wrong.front());
    return curve;
  }

  /// The EER: where the ROC curve, drawn straight between its corners, has FAR = FRR. The interval covers
  /// those of both errors there.
  [[nodiscard]] Estimate equal_error() const {
    const std::vector<OperatingPoint> curve = roc();
    const auto excess = [](const OperatingPoint& point) { return point.false_accept - point.false_reject; };
    const auto after =
        std::ranges::find_if(curve, [&](const OperatingPoint& point) { return excess(point) <= 0; });
    if (after == curve.end()) return {};
    const OperatingPoint& before = *std::prev(after);
    const double rate = before.false_reject + (after->false_reject - before.false_reject) * excess(before) /
                                                  (excess(before) - excess(*after));
    const Estimate accepted = false_accept(threshold_for(rate));
    const Estimate rejected = false_reject(after->threshold);
    return {rate, std::min({rate, accepted.low, rejected.low}),
            std::max({rate, accepted.high, rejected.high}), rejected.trials};
  }

  /// Open set: the strangers' probes whose best score passes.
  [[nodiscard]] Estimate false_alarm(double threshold) const {
    return share([&](const Probe& probe) {
      return probe.genuine ? Count{} : Count{probe.passing(threshold) > 0, 1};
    });
  }

  /// Open set: the detection and identification rate, of known probes that rank first and pass.
  [[nodiscard]] Estimate detection(double threshold) const {
    return share([&](const Probe& probe) {
      return probe.genuine ? Count{probe.rank() == 1 && *probe.genuine > threshold, 1} : Count{};
    });
  }

  /// The lowest threshold whose share of false alarms is at most the rate.
  [[nodiscard]] double alarm_threshold_for(double false_alarm_rate) const {
    std::vector<double> best;
    for (const Probe& probe : probes_) {
      if (!probe.genuine) best.push_back(probe.impostors.front());
    }
    std::sort(best.begin(), best.end(), std::greater{});
    return passed_by(best, false_alarm_rate);
  }

 private:
  struct Probe {
    Index person;
    std::optional<double> genuine;
    std::vector<double> impostors;  // highest first

    [[nodiscard]] Index passing(double threshold) const { return count_passing(impostors, threshold); }
    [[nodiscard]] Index rank() const { return 1 + passing(just_under(*genuine)); }
  };

  static constexpr double infinity = std::numeric_limits<double>::infinity();

  static double just_under(double score) { return std::nextafter(score, -infinity); }

  static Index count_passing(const std::vector<double>& highest_first, double threshold) {
    return std::lower_bound(highest_first.begin(), highest_first.end(), threshold, std::greater{}) -
           highest_first.begin();
  }

  /// With no scores to go by, nothing may pass.
  static double passed_by(const std::vector<double>& highest_first, double rate) {
    detail::require(rate >= 0 && rate <= 1, "expected a rate from 0 to 1, got ", rate);
    if (highest_first.empty()) return infinity;
    const auto allowed = static_cast<std::size_t>(rate * static_cast<double>(highest_first.size()) + 1e-9);
    return allowed < highest_first.size() ? highest_first[allowed] : -infinity;
  }

  [[nodiscard]] std::vector<double> impostors() const {
    std::vector<double> all;
    for (const Probe& probe : probes_) all.insert(all.end(), probe.impostors.begin(), probe.impostors.end());
    std::sort(all.begin(), all.end(), std::greater{});
    return all;
  }

  [[nodiscard]] Estimate share(const std::function<Count(const Probe&)>& count) const {
    std::vector<Count> people(numbers_.size());
    for (const Probe& probe : probes_) detail::at(people, probe.person) += count(probe);
    return estimate(people);
  }

  std::unordered_map<std::string, Index> numbers_;
  std::vector<Probe> probes_;
};

}  // namespace lineament
