// The figures that sum up an evaluation, for tables.
#pragma once

#include <iomanip>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/eval/evaluation.hpp>

namespace lineament {

/// One column of a table of results.
struct Figure {
  std::string_view key;      ///< Its name in JSON.
  std::string_view title;    ///< Its heading.
  std::string_view meaning;  ///< A sentence for a legend.
  Estimate estimate;         ///< Its value.
};

/// What the scores could do, at thresholds chosen afterwards. A figure at a set rate has no trials unless
/// there were enough to show that rate.
inline std::vector<Figure> score_figures(const Evaluation& result) {
  const Trials& trials = result.trials;
  const bool many_impostors = trials.false_accept(0).trials >= 1000;
  const bool many_strangers = trials.false_alarm(0).trials >= 100;
  return {
      {"rank1", "Rank 1", "Known people's probes whose own person comes first", trials.rank(1)},
      {"rank5", "Rank 5", "Those whose own person is among the first five", trials.rank(5)},
      {"eer", "EER", "The error of verification where false accepts equal false rejects",
       trials.equal_error()},
      {"verification_at_far_0.001", "Verified", "Genuine claims that pass where 1 in 1,000 false ones does",
       many_impostors ? trials.verification(0.001) : Estimate{}},
      {"detection_at_false_alarm_0.01", "DIR",
       "Known probes that come first and pass where 1% of strangers do",
       many_strangers ? trials.detection(trials.alarm_threshold_for(0.01)) : Estimate{}}};
}

/// What the gallery answered, at its own thresholds.
inline std::vector<Figure> naming_figures(const Evaluation& result) {
  return {
      {"named", "Named", "Known probes that get their own name, at the calibrated threshold", result.named},
      {"misnamed", "Misnamed", "Known probes that get another's name", result.misnamed},
      {"strangers_named", "Strangers", "Strangers' probes that get a name", result.strangers_named}};
}

/// The share named as a user would count it.
inline Figure all_photos_figure(const Evaluation& result) {
  return {"named_of_all_photos", "Named, of all photos",
          "As Named, but a known photo with no usable face counts as not named", result.named_of_all_photos};
}

/// The `score_figures`, and then the `naming_figures`.
inline std::vector<Figure> summarise(const Evaluation& result) {
  std::vector<Figure> figures = score_figures(result);
  for (const Figure& figure : naming_figures(result)) figures.push_back(figure);
  return figures;
}

namespace detail {

inline std::string fixed(double value, int decimals) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::fixed << std::setprecision(decimals) << value;
  return out.str();
}

}  // namespace detail

/// "97.5", or "-" with no trials.
inline std::string percent(const Estimate& share) {
  return share.trials == 0 ? "-" : detail::fixed(100 * share.value, 1);
}

/// "94.3-98.9", or nothing with no trials.
inline std::string percent_interval(const Estimate& share) {
  return share.trials == 0 ? ""
                           : detail::fixed(100 * share.low, 1) + '-' + detail::fixed(100 * share.high, 1);
}

}  // namespace lineament
