// The work that a policy may take from the host: exact products of signed bytes, and the best rows of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// `count` rows of `depth` codes. A row's sum with an input is their inner product plus its bias, saturated.
struct IntegerRows {
  const std::int8_t* codes = nullptr;  ///< Signed bytes.
  Index count = 0;                     ///< How many rows there are.
  Index depth = 0;                     // a multiple of 4

  /// Equal only for equal codes and biases, so that a device can keep them.
  std::uint64_t identity = 0;

  /// One for each row, or none.
  std::span<const std::int32_t> biases{};

  /// So many rows take turns in memory, four codes at a time.
  Index interleaved = 1;

  /// The row's bias, or 0.
  [[nodiscard]] std::int32_t bias(Index row) const { return biases.empty() ? 0 : detail::at(biases, row); }

  /// `first` and `length` are multiples of 4.
  void copy(Index row, Index first, Index length, std::int8_t* to) const {
    const std::int8_t* const from =
        codes + (row / interleaved * depth + first) * interleaved + row % interleaved * 4;
    for (Index i = 0; i < length; i += 4) std::copy_n(from + i * interleaved, 4, to + i);
  }

  /// Inputs have `depth` codes each, and lie one after another.
  [[nodiscard]] Index probes_in(std::span<const std::int8_t> inputs) const {
    detail::require(
        count >= 1 && depth >= 4 && depth % 4 == 0 && std::ssize(inputs) % depth == 0 &&
            (biases.empty() || std::ssize(biases) == count),
        "expected rows and inputs of one length, a multiple of 4, and a bias for each row or for none");
    return std::ssize(inputs) / depth;
  }

  /// How many multiplications a product with the inputs takes.
  [[nodiscard]] std::int64_t terms(std::span<const std::int8_t> inputs) const {
    return std::int64_t{count} * std::ssize(inputs);
  }
};

/// The sum, clamped to 32 bits.
constexpr std::int32_t saturated(std::int64_t sum) {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(sum, Limits::min(), Limits::max()));
}

/// For each input in turn, the sum of every row.
struct IntegerProduct {
  IntegerRows weights;                  ///< The rows.
  std::span<const std::int8_t> inputs;  ///< One after another.
  std::span<std::int32_t> sums;         ///< For the result.

  /// Throws `InputError` unless the sizes agree.
  void require_valid() const {
    detail::require(std::ssize(sums) == weights.count * weights.probes_in(inputs),
                    "expected room for a sum of each row with each input");
  }
};

/// A row, and its sum with one input.
struct RankedRow {
  std::int32_t sum = 0;  ///< With its bias.
  Index row = 0;         ///< Its number.

  /// The higher sum comes first, and then the earlier row.
  friend bool operator<(RankedRow a, RankedRow b) {
    return std::pair(b.sum, a.row) < std::pair(a.sum, b.row);
  }
  friend bool operator==(RankedRow, RankedRow) = default;
};

/// For each input in turn, the `top` best rows in order.
struct IntegerSearch {
  IntegerRows weights;                  ///< The rows.
  std::span<const std::int8_t> inputs;  ///< One after another.
  Index top = 1;                        ///< How many to find for each.
  std::span<RankedRow> best;            ///< For the result.

  /// Throws `InputError` unless the sizes agree.
  void require_valid() const {
    detail::require(top >= 1 && top <= weights.count && std::ssize(best) == top * weights.probes_in(inputs),
                    "expected a top of 1 to ", weights.count, " rows, and room for them, got ", top);
  }
};

/// The best few of those that it is offered.
class BestRows {
 public:
  /// Keeps so many.
  explicit BestRows(Index top) : top_(detail::to_size(top)) {}

  /// A lower sum than this cannot enter.
  [[nodiscard]] std::int32_t threshold() const {
    return heap_.size() < top_ ? std::numeric_limits<std::int32_t>::min() : heap_.front().sum;
  }

  /// Keeps the row if it is among the best so far.
  void offer(RankedRow row) {
    if (heap_.size() == top_) {
      if (!(row < heap_.front())) return;
      std::pop_heap(heap_.begin(), heap_.end());
      heap_.pop_back();
    }
    heap_.push_back(row);
    std::push_heap(heap_.begin(), heap_.end());
  }

  /// Best first.
  [[nodiscard]] std::vector<RankedRow> sorted() && {
    std::sort_heap(heap_.begin(), heap_.end());
    return std::move(heap_);
  }

 private:
  std::size_t top_;
  std::vector<RankedRow> heap_;  // the worst on top
};

}  // namespace lineament
