// A measured share, and how far it can be trusted.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <lineament/core/types.hpp>

namespace lineament {

/// A share from 0 to 1, with its 95% confidence interval. With no trials it is 0, and the interval is 0 to 1.
struct Estimate {
  double value = 0;  ///< The measured share.
  double low = 0;    ///< The interval's lower end.
  double high = 1;   ///< Its upper end.
  Index trials = 0;  ///< How many it rests on.
};

/// How many trials succeeded.
struct Count {
  Index hits = 0;    ///< Those that did.
  Index trials = 0;  ///< All of them.

  /// Adds both counts.
  void operator+=(Count more) {
    hits += more.hits;
    trials += more.trials;
  }
};

/// From a count for each person. One person's trials go together, so this is Wilson's interval for the number
/// of independent trials that would vary as much as the people do (Korn and Graubard 1998). Where all hit or
/// all miss they cannot show that, and each person counts as one trial.
inline Estimate estimate(std::span<const Count> people) {
  double hits = 0;
  Index trials = 0;
  double present = 0;
  for (const Count& person : people) {
    hits += static_cast<double>(person.hits);
    trials += person.trials;
    present += person.trials > 0 ? 1 : 0;
  }
  if (trials == 0) return {};
  const auto all = static_cast<double>(trials);
  const double p = hits / all;
  double variance = 0;
  for (const Count& person : people)
    variance +=
        std::pow((static_cast<double>(person.hits) - p * static_cast<double>(person.trials)) / all, 2);
  const double n = p == 0 || p == 1 || present < 2
                       ? present
                       : std::min(all, p * (1 - p) / (variance * present / (present - 1)));

  constexpr double z = 1.959964;
  const double centre = (p + z * z / (2 * n)) / (1 + z * z / n);
  const double reach = z * std::sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n);
  return {p, std::clamp(centre - reach, 0.0, p), std::clamp(centre + reach, p, 1.0), trials};
}

}  // namespace lineament
