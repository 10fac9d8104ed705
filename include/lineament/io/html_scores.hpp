// The parts of the report that show scores: the curves, and the worst confusions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <lineament/io/html_parts.hpp>

namespace lineament::detail {

inline std::string comparison_charts(std::span<const Evaluation> results) {
  constexpr Index ranks = 10;
  std::vector<Line> cmc;
  std::vector<Line> roc;
  double worst = 95;
  for (const Evaluation& result : results) {
    auto& by_rank = cmc.emplace_back(Line{result.method, {}}).points;
    for (const Estimate& share : result.trials.cmc(ranks))
      by_rank.emplace_back(by_rank.size() + 1, 100 * share.value);
    worst = std::min(worst, by_rank.front().second);
    auto& by_rate = roc.emplace_back(Line{result.method, {}}).points;
    for (const OperatingPoint& point : result.trials.roc()) {
      if (point.false_accept >= 1e-4 || by_rate.back().first > 0.01)
        by_rate.emplace_back(100 * point.false_accept, 100 - 100 * point.false_reject);
    }
  }
  double lowest = 95;
  for (const Line& line : roc)
    lowest = std::min(lowest, line.points.empty() ? lowest : line.points.back().second);
  return chart("Identification (CMC)", {"Rank", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}},
               Axis::covering("Own person within the rank, %", worst, 100), cmc) +
         chart("Verification (ROC)", {"False accepts, %", {0.01, 0.1, 1, 10, 100}, true},
               Axis::covering("Genuine claims accepted, %", lowest, 100), roc);
}

inline std::string threshold_chart(const Trials& trials) {
  const std::vector<OperatingPoint> curve = trials.roc();
  if (curve.empty()) return {};
  const Axis thresholds = Axis::covering("Threshold", std::min(trials.threshold_for(0.9), curve[1].threshold),
                                         curve.back().threshold);
  std::vector<Line> errors{{"False accepts (FAR)", {}}, {"False rejects (FRR)", {}}};
  for (int step = 0; step <= 200; ++step) {
    const double threshold = std::lerp(thresholds.ticks.front(), thresholds.ticks.back(), step / 200.0);
    errors[0].points.emplace_back(threshold, 100 * trials.false_accept(threshold).value);
    errors[1].points.emplace_back(threshold, 100 * trials.false_reject(threshold).value);
  }
  return chart("Errors against the threshold", thresholds, Axis::covering("%", 0, 100), errors);
}

inline std::string face_card(const Faces& faces, Index sample) {
  return "<div>" + thumbnail(faces, sample, 112) + isolated(at(faces.people, sample)) + "</div>";
}

inline std::string worst_confusions(const Evaluation& result, const Faces& faces) {
  constexpr std::size_t most = 4;
  std::string cards = result.confusions.empty() ? "<p>None." : "";
  for (const Confusion& confusion :
       std::span(result.confusions).first(std::min(most, result.confusions.size()))) {
    cards += text("<div class=\"pair\">", face_card(faces, confusion.probe),
                  face_card(faces, confusion.mistaken_for), "<p>",
                  confusion.named ? "<strong>Named wrongly</strong>" : "Ranked first, not named", ", score ",
                  fixed(confusion.score, 2), "</div>\n");
  }
  return "<figure><figcaption>Worst confusions: the probe, and who it was taken for</figcaption>" + cards +
         "</figure>\n";
}

}  // namespace lineament::detail
