// How `train` works.
#pragma once

#include <cstdint>
#include <optional>

#include <lineament/calibration/evidence.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/core/stop_token.hpp>

namespace lineament {

/// The options of `train`.
struct TrainOptions {
  /// The share of strangers' probes that may get a name.
  double false_accept = default_false_accept;
  /// Without calibration there is one fit in place of six or more; candidates are listed, and nobody is
  /// named.
  bool calibrate = true;
  /// Beyond this many samples, the stages are fitted to a `balanced_subset`. All are enrolled.
  Index most_fitted = 10'000;
  /// Chooses who is held out in calibration.
  std::uint64_t seed = 0;
  /// Hears how far each step has come.
  OnProgress progress{};
  /// Hears of each sample that is left out.
  OnNote notify{};
  /// Training throws `Cancelled` soon after a stop is requested.
  StopToken stop{};
  /// Your own threshold, in place of a calibration and its rate. The default method takes none.
  std::optional<double> threshold{};
  /// Whether the default method leaves out photos that seem to show somebody else, and tells of other doubts.
  bool audit = true;
  /// Whether it is an error if all of a person's samples are left out.
  bool everybody = true;
};

}  // namespace lineament
