// The host's side of an `IntegerSearch`: the sums are compared with the threshold while they are in
// registers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/execution/integer_jobs.hpp>
#include <lineament/kernels/byte_term.hpp>
#include <lineament/kernels/tiles.hpp>

namespace lineament::kernels {

/// One probe's list so far.
class TopKCollector {
 public:
  /// No sum is below this, and none is 2^31 above it.
  static constexpr std::int32_t lowest = -(3 << 29);

  TopKCollector(Index top, Quad excess)
      : best_(top), excess_(excess), threshold_(static_cast<Quad>(lowest) + excess) {}

  /// As `ByteTerm` gives sums.
  [[nodiscard]] LINEAMENT_KERNEL Quad threshold() const { return threshold_; }

  LINEAMENT_NOINLINE void offer(Quad sum, Index row) {
    best_.offer({static_cast<std::int32_t>(sum - excess_), row});
    threshold_ = static_cast<Quad>(std::max(best_.threshold(), lowest)) + excess_;
  }

  [[nodiscard]] std::vector<RankedRow> sorted() && { return std::move(best_).sorted(); }

 private:
  BestRows best_;
  Quad excess_;
  Quad threshold_;
};

/// The end of a search's tiles. Lanes cannot branch, so a sum that falls short shows by its sign bit.
struct IntoCollectors {
  TopKCollector* collectors;
  const std::int32_t* biases;  // from `first_row` on, in whole panels
  Index first_row;

  static constexpr bool streams = true;
  LINEAMENT_KERNEL static bool repeatable() { return false; }

  template <class Sums>
  [[nodiscard]] LINEAMENT_KERNEL bool wants(const Sums& sums, Index row, Index column) const {
    using Values = std::remove_cvref_t<decltype(sums[0][0])>;
    constexpr Index width = std::extent_v<Sums, 0>;
    constexpr Index vectors = std::extent_v<Sums, 1>;
    Values shortfalls = ~Values{};
    LINEAMENT_UNROLL(8)
    for (Index v = 0; v < vectors; ++v) {
      Values bias;
      load(bias, biases + row + v * Index{sizeof(Values) / sizeof(Quad)});
      LINEAMENT_UNROLL(8)
      for (Index j = 0; j < width; ++j) shortfalls &= sums[j][v] + bias - collectors[column + j].threshold();
    }
    return !all_negative(shortfalls);
  }

  template <class Values>
  LINEAMENT_KERNEL void take(const Quad* sums, Index row, Index height, Index column) const {
    constexpr Index lanes = sizeof(Values) / sizeof(Quad);
    TopKCollector& collector = collectors[column];
    for (Index first = 0; first < height; first += lanes) {
      Values products;
      Values bias;
      load(products, sums + first);
      load(bias, biases + row + first);
      if (all_negative(Values{products + bias - collector.threshold()})) continue;
      for (Index i = first; i < std::min(first + lanes, height); ++i) {
        const Quad sum = sums[i] + static_cast<Quad>(biases[row + i]);
        if (static_cast<std::int32_t>(sum - collector.threshold()) >= 0)
          collector.offer(sum, first_row + row + i);
      }
    }
  }

 private:
  template <class Values>
  LINEAMENT_KERNEL static bool all_negative(const Values& values) {
    if constexpr (sizeof(Values) == 2 * sizeof(Quad)) {
      return static_cast<std::int32_t>(values[0] & values[1]) < 0;
    } else {
      constexpr std::size_t half = sizeof(Values) / sizeof(Quad) / 2;
      return [&]<std::size_t... I>(std::index_sequence<I...>) LINEAMENT_KERNEL {
        Pack<Quad, int{half}> low;
        Pack<Quad, int{half}> high;
        shuffle<I...>(low, values, values);
        shuffle<(half + I)...>(high, values, values);
        return all_negative(low & high);
      }
      (std::make_index_sequence<half>{});
    }
  }
};

/// For each probe in turn, the `top` best rows in order. `biases` fills whole panels.
LINEAMENT_FUNCTION std::vector<RankedRow> best_rows(const Panels<Quad>& rows, const std::int32_t* biases,
                                                    const Matrix<Quad>& probes, Index top,
                                                    const Execution& policy);

/// As `best_rows`, on a device if the policy has one. `identity` changes whenever the rows or biases do.
LINEAMENT_FUNCTION std::vector<RankedRow> search(const Panels<Quad>& rows,
                                                 std::span<const std::int32_t> biases, std::uint64_t identity,
                                                 const Matrix<Quad>& probes, Index top,
                                                 const Execution& policy);

LINEAMENT_INSTANCE(void run_tiles<ByteTerm, Quad>(const TileJob<Quad>&, const IntoCollectors&));

#if LINEAMENT_DEFINITIONS
std::vector<RankedRow> best_rows(const Panels<Quad>& rows, const std::int32_t* biases,
                                 const Matrix<Quad>& probes, Index top, const Execution& policy) {
  std::vector<TopKCollector> fresh;
  for (Index j = 0; j < probes.cols(); ++j) {
    const auto* const codes = reinterpret_cast<const std::int8_t*>(&probes(0, j));
    fresh.emplace_back(top, ByteTerm::excess(std::accumulate(codes, codes + 4 * probes.rows(), 0)));
  }

  // Each task fills its lists anew, which many probes feel most. A block stays in cache while the probes
  // pass.
  const Index rows_per_task = (Index{1} << 14) * std::clamp<Index>(probes.cols(), 8, 64);
  const Index block = 64 * detail::ceil_div(64, rows.depth());
  auto parts = policy.collect(detail::ceil_div(rows.rows(), rows_per_task), [&](Index task) {
    std::vector<TopKCollector> collectors = fresh;
    const Index end = std::min((task + 1) * rows_per_task, rows.rows());
    for (Index first = task * rows_per_task; first < end; first += block) {
      run_tiles<ByteTerm, Quad>({.left = &rows,
                                 .first_row = first,
                                 .end_row = std::min(first + block, end),
                                 .first_k = 0,
                                 .depth = rows.depth(),
                                 .right = {probes.data(), probes.rows()},
                                 .columns = probes.cols()},
                                IntoCollectors{collectors.data(), biases + first, first});
    }
    return collectors;
  });

  std::vector<RankedRow> all;
  for (std::size_t j = 0; j < fresh.size(); ++j) {
    BestRows best(top);
    for (auto& part : parts) {
      for (const RankedRow row : std::move(part[j]).sorted()) best.offer(row);
    }
    for (const RankedRow row : std::move(best).sorted()) all.push_back(row);
  }
  return all;
}

std::vector<RankedRow> search(const Panels<Quad>& rows, std::span<const std::int32_t> biases,
                              std::uint64_t identity, const Matrix<Quad>& probes, Index top,
                              const Execution& policy) {
  if (!policy.searches()) return best_rows(rows, biases.data(), probes, top, policy);
  const auto bytes = [](const Quad* quads) { return reinterpret_cast<const std::int8_t*>(quads); };
  std::vector<RankedRow> best(detail::to_size(top * probes.cols()));
  policy.search({{bytes(rows.row(0)), rows.rows(), 4 * rows.depth(), identity,
                  biases.first(detail::to_size(rows.rows())), Panels<Quad>::height},
                 {bytes(probes.data()), detail::to_size(4 * probes.size())},
                 top,
                 best});
  return best;
}
#endif

}  // namespace lineament::kernels
