// A soft cascade (Bourdev and Brandt 2005): one long sum of ferns over a square window of channels, which
// is given up as soon as it falls below what faces reach.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/features/channels.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Stages of ferns, each with the threshold that a window's sum must reach.
class Cascade {
 public:
  /// A window's top left cell, and its sum.
  struct Hit {
    Index x;  ///< In cells.
    Index y;  ///< Likewise.
    int sum;  ///< Over all the ferns.
  };

  /// Tests count cells as `Channels::window` lays them out.
  explicit Cascade(Index side, std::vector<kernels::FernStage> stages = {})
      : side_(side), stages_(std::move(stages)) {
    detail::require(side >= 2 && side <= 48, "expected a window of 2 to 48 cells a side, got ", side);
    int reach = 0;
    for (const kernels::FernStage& stage : stages_) {
      reach += kernels::most_leaf * static_cast<int>(stage.ferns.size());
      detail::require(stage.threshold >= -reach && stage.threshold <= reach &&
                          std::ranges::all_of(stage.ferns, [&](const auto& fern) { return fits(fern); }),
                      "expected ferns within their window, and values in range");
    }
  }

  /// Of a window, in cells.
  [[nodiscard]] Index side() const { return side_; }
  /// In a window, over all channels.
  [[nodiscard]] Index cells() const { return Channels::count * side_ * side_; }
  /// In the order in which they run.
  [[nodiscard]] const std::vector<kernels::FernStage>& stages() const { return stages_; }

  /// The sum of a window that passes.
  [[nodiscard]] std::optional<int> sum(const Vector<std::int8_t>& window) const {
    int total = 0;
    for (const kernels::FernStage& stage : stages_) {
      for (const kernels::Fern& fern : stage.ferns) total += fern.leaves[fern.leaf(window.data())];
      if (total < stage.threshold) return std::nullopt;
    }
    return total;
  }

  /// Every window that passes, in reading order.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Hit> scan(const Channels& channels) const;

  LINEAMENT_FUNCTION void save(Writer& out) const;

  LINEAMENT_FUNCTION static Cascade load(Reader& in);

 private:
  static constexpr Index tests_in_stage =
      std::ssize(kernels::FernStage{}.ferns) * std::ssize(kernels::Fern{}.tests);
  static constexpr Index values_in_stage =
      tests_in_stage + std::ssize(kernels::FernStage{}.ferns) * std::ssize(kernels::Fern{}.leaves);

  [[nodiscard]] bool fits(const kernels::Fern& fern) const {
    const auto inside = [&](const kernels::CellTest& test) {
      return std::min(test.first, test.second) >= 0 && std::max(test.first, test.second) < cells() &&
             std::abs(test.threshold) <= kernels::most_threshold;
    };
    return std::ranges::all_of(fern.tests, inside) && std::ranges::all_of(fern.leaves, [](std::int8_t leaf) {
             return std::abs(leaf) <= kernels::most_leaf;
           });
  }

  Index side_;
  std::vector<kernels::FernStage> stages_;
};

#if LINEAMENT_DEFINITIONS
std::vector<Cascade::Hit> Cascade::scan(const Channels& channels) const {
  detail::require(std::ssize(stages_) * std::ssize(kernels::FernStage{}.ferns) <= kernels::most_scanned_ferns,
                  "expected at most ", kernels::most_scanned_ferns, " ferns to scan with");
  const auto [width, height] = channels.size();
  if (width < side_ || height < side_) return {};
  std::vector<std::int32_t> places;
  for (Index line = 0; line < Channels::count * side_; ++line) {
    const Index first = (line / side_ * height + line % side_) * width;
    for (Index x = 0; x < side_; ++x) places.push_back(static_cast<std::int32_t>(first + x));
  }
  std::vector<kernels::FernStage> placed = stages_;
  for (kernels::FernStage& stage : placed) {
    for (kernels::Fern& fern : stage.ferns) {
      for (auto& [first, second, threshold] : fern.tests) {
        first = detail::at(places, first);
        second = detail::at(places, second);
      }
    }
  }
  // The rows are scanned as one, and windows that straddle two are dropped afterwards.
  std::vector<Hit> hits;
  for (const auto [window, total] :
       kernels::scan(placed, channels.cells(), (height - side_) * width + width - side_ + 1)) {
    if (window % width <= width - side_) hits.push_back({window % width, window / width, total});
  }
  return hits;
}

void Cascade::save(Writer& out) const {
  Matrix<std::int16_t> cells(2, std::ssize(stages_) * tests_in_stage);
  Matrix<std::int8_t> values(values_in_stage, std::ssize(stages_));
  std::vector<std::int32_t> thresholds;
  std::int16_t* cell = cells.data();
  std::int8_t* value = values.data();
  for (const kernels::FernStage& stage : stages_) {
    for (const kernels::Fern& fern : stage.ferns) {
      for (const auto [first, second, threshold] : fern.tests) {
        *cell++ = static_cast<std::int16_t>(first);
        *cell++ = static_cast<std::int16_t>(second);
        *value++ = threshold;
      }
      value = std::copy(fern.leaves.begin(), fern.leaves.end(), value);
    }
    thresholds.push_back(stage.threshold);
  }
  out.write(side_, cells, values, thresholds);
}

Cascade Cascade::load(Reader& in) {
  const auto side = in.read<Index>();
  const auto cells = in.read<Matrix<std::int16_t>>();
  const auto values = in.read<Matrix<std::int8_t>>();
  const auto thresholds = in.read<std::vector<std::int32_t>>();
  Reader::expect(cells.size() == 2 * tests_in_stage * std::ssize(thresholds) &&
                     values.size() == values_in_stage * std::ssize(thresholds),
                 "whole stages of ferns");
  const std::int16_t* cell = cells.data();
  const std::int8_t* value = values.data();
  std::vector<kernels::FernStage> stages;
  for (const std::int32_t threshold : thresholds) {
    for (kernels::Fern& fern : stages.emplace_back(kernels::FernStage{.threshold = threshold}).ferns) {
      for (kernels::CellTest& test : fern.tests) test = {*cell++, *cell++, *value++};
      for (std::int8_t& leaf : fern.leaves) leaf = *value++;
    }
  }
  return Cascade(side, std::move(stages));
}
#endif

}  // namespace lineament
