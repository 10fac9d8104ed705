// Which false-accept rates so many people can vouch for.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <lineament/calibration/impostor_model.hpp>
#include <lineament/core/errors.hpp>

namespace lineament {

/// The share of strangers' probes that may get a name, unless another is asked for.
inline constexpr double default_false_accept = 0.01;

/// How many people calibration had to go on. A rate r takes 1 / r distinct pairs of people.
struct Evidence {
  Index people = 0;
  Index strangers = 0;  ///< How many strangers were given.

  /// Whether the method ships a model of strangers' scores, which needs no people down to its least rate.
  bool shipped = false;

  /// Two for each fifth that is held out.
  static constexpr Index least_people = 10;

  /// How many people make enough pairs among themselves.
  static Index people_needed(double rate) {
    return std::max<Index>(least_people, std::lround(std::ceil((1 + std::sqrt(1 + 8 / rate)) / 2)));
  }

  /// How many strangers make enough pairs, both among themselves and with the people.
  [[nodiscard]] Index strangers_needed(double rate) const {
    return std::max<Index>(
        people_needed(rate),
        std::lround(std::ceil(1 / (rate * static_cast<double>(std::max<Index>(people, 1))))));
  }

  /// Whether the people are too few to say much about the scores of others like them.
  [[nodiscard]] bool rests_on_strangers() const { return people < people_needed(default_false_accept); }

  /// Whether the people or the strangers are enough by themselves.
  [[nodiscard]] bool measures(double rate) const {
    return people >= people_needed(rate) || strangers >= strangers_needed(rate);
  }

  /// Whether it measures the rate, or a shipped model covers it.
  [[nodiscard]] bool vouches_for(double rate) const {
    return measures(rate) || (shipped && rate >= ImpostorModel::least_rate);
  }

  /// A sentence that says what the rate needs.
  [[nodiscard]] std::string shortfall(double rate) const {
    return detail::text("a false-accept rate of ", rate, " needs ", people_needed(rate),
                        " people to train on, or ", strangers_needed(rate), " strangers beside them; got ",
                        people, people == 1 ? " person and " : " people and ", strangers,
                        strangers == 1 ? " stranger" : " strangers");
  }

  /// The default rate is never an error: with too little evidence, nobody is named.
  void require_for(double rate) const {
    detail::require(rate >= 1e-9 && rate <= 0.5, "expected a false-accept rate from 1e-9 to 0.5, got ", rate);
    if (rate != default_false_accept && !vouches_for(rate)) detail::fail(shortfall(rate));
  }
};

}  // namespace lineament
