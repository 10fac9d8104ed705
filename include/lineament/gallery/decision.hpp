// From scores and thresholds to a verdict.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/gallery/results.hpp>
#include <lineament/gallery/roster.hpp>
#include <lineament/match/top_k.hpp>

namespace lineament::detail {

/// What a gallery asks of its model: the `top` best people for each probe, or the score of one `person`.
struct Query {
  const Calibration& calibration;
  const Roster& roster;
  Index top;
  std::optional<Index> person;
  /// How many comparisons share the false-accept rate, and the calibration's thresholds for them.
  double comparisons;
  Thresholds thresholds;
  /// Holds `calibration` if the query has a rate of its own.
  std::shared_ptr<const Calibration> own_calibration{};

  /// The calibration's threshold for one candidate.
  [[nodiscard]] double threshold(Index candidate, Index condition = 0) const {
    return calibration.with_floor(thresholds, condition, roster.floor(candidate));
  }

  /// All of them, for the person who is asked about if there is one.
  [[nodiscard]] Thresholds own_thresholds() const {
    std::vector<double> values = thresholds.values();
    for (Index i = 0; person && i < std::ssize(values); ++i) at(values, i) = threshold(*person, i);
    return Thresholds(std::move(values));
  }
};

/// For one probe. The verdict is on the first candidate.
struct Decision {
  TopK candidates;
  Verdict verdict = Verdict::stranger;
  /// The score that each of the first two must pass.
  std::array<double, 2> thresholds{std::numeric_limits<double>::infinity(),
                                   std::numeric_limits<double>::infinity()};
};

/// `fault` is the verdict on a probe that is too poor to judge. An infinite threshold means no calibration.
inline Decision decide(TopK candidates, std::optional<Verdict> fault,
                       FunctionRef<double(Index)> threshold_of) {
  Decision decision{std::move(candidates), fault.value_or(Verdict::stranger)};
  if (fault) return decision;
  for (std::size_t i = 0; i < 2 && i < decision.candidates.size(); ++i)
    decision.thresholds[i] = threshold_of(decision.candidates[i].person);
  if (std::isinf(decision.thresholds[0])) decision.verdict = Verdict::uncalibrated;
  if (decision.candidates.front().score > decision.thresholds[0]) decision.verdict = Verdict::match;
  return decision;
}

/// An enrolment that has been checked, and not yet made.
struct EnrolmentPlan {
  Roster::Changes people{};
  /// Which of the given samples are new. The members below count among these.
  std::vector<Index> fresh{};
  /// The numbers of the samples of each of those people.
  Groups samples{};
  /// For each sample, its person's number in the gallery.
  std::vector<Index> labels{};
  SampleLog log{};
};

}  // namespace lineament::detail
