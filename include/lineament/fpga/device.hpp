// The driver: cuts a job of any size into the core's commands, and keeps weights on the device between jobs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/execution/integer_jobs.hpp>
#include <lineament/fpga/link.hpp>
#include <lineament/fpga/residents.hpp>
#include <lineament/pipeline/pipeline.hpp>

namespace lineament::fpga {

/// As the core counts them.
struct Cycles {
  std::int64_t running = 0;  // with the inputs, and any weights that are streamed
  std::int64_t loading = 0;  // weights and biases that stay

  /// Running and loading together.
  [[nodiscard]] std::int64_t total() const { return running + loading; }
};

/// A core has one, which any number of threads may share. After a `DeviceError`, the next job resets it
/// first.
template <Registers Block, DmaBuffer Buffer>
class Device {
 public:
  /// Takes over the core's registers, the DMA's registers and the buffer. Throws `DeviceError` if they are
  /// not ours.
  Device(Block core, Block dma, Buffer buffer, LinkOptions options = {})
      : link_(std::move(core), std::move(dma), std::move(buffer), options),
        residents_(core::ring_words, link_.geometry().weight_words) {}

  /// The core's parameters.
  [[nodiscard]] Geometry geometry() {
    const std::scoped_lock lock(mutex_);
    return link_.geometry();
  }

  /// Resets the core and the DMA.
  void reset() {
    const std::scoped_lock lock(mutex_);
    restart();
  }

  /// Does the job, and returns the cycles that it took. Throws `DeviceError` if the device fails.
  Cycles multiply(const IntegerProduct& job) {
    job.require_valid();
    return alone([&] {
      const Index rows = job.weights.count;
      sum_in_tiles(job.weights, job.inputs, [&](Index row, Index probe, std::int32_t sum) {
        detail::at(job.sums, probe * rows + row) = sum;
      });
    });
  }

  /// The core ranks if it can. For more rows than it keeps, or longer ones than it holds, it gives the sums.
  Cycles search(const IntegerSearch& job) {
    job.require_valid();
    std::vector best(detail::to_size(job.weights.probes_in(job.inputs)), BestRows(job.top));
    const auto offer = [&](Index row, Index probe, std::int32_t sum) {
      detail::at(best, probe).offer({sum, row});
    };
    const Cycles cycles = alone([&] {
      const Geometry& core = link_.geometry();
      const bool ranks =
          job.top <= core.top && job.weights.depth <= longest_row() && 2 * core.top <= link_.most_results();
      ranks ? rank_in_tiles(job.weights, job.inputs, offer) : sum_in_tiles(job.weights, job.inputs, offer);
    });
    auto next = job.best.begin();
    for (BestRows& rows : best) next = std::ranges::copy(std::move(rows).sorted(), next).out;
    return cycles;
  }

 private:
  using Codes = std::span<const std::int8_t>;

  /// Consecutive rows, columns or probes.
  struct Run {
    Index first;
    Index count;
  };

  template <class Visit>
  static void in_runs(Index count, Index most, const Visit& visit) {
    Execution().run_blocks(count, most, [&](Index first, Index length) { visit(Run{first, length}); });
  }

  template <class Work>
  Cycles alone(const Work& work) {
    const std::scoped_lock lock(mutex_);
    if (interrupted_ || !link_.ready()) restart();
    cycles_ = {};
    interrupted_ = true;
    work();
    interrupted_ = false;
    return cycles_;
  }

  void restart() {
    interrupted_ = true;
    link_.reset();
    biases_.reset();
    residents_ = {core::ring_words, link_.geometry().weight_words};
    interrupted_ = false;
  }

  [[nodiscard]] Index longest_row() const { return link_.geometry().lanes * link_.geometry().input_words; }
  [[nodiscard]] Index words_in(Run columns) const {
    return detail::ceil_div(columns.count, link_.geometry().lanes);
  }

  /// How many probes one command takes.
  [[nodiscard]] Index together(Index depth, Index results_each) const {
    return std::min({link_.geometry().probes,
                     link_.geometry().input_words / words_in({0, std::min(depth, longest_row())}),
                     link_.most_results() / results_each});
  }

  [[nodiscard]] Index most_rows(const IntegerRows& weights) const {
    return weights.biases.empty() ? 0xFFFF : link_.geometry().biases;
  }

  /// Calls take(row, probe, sum). The parts of a row that is too long are added up here, and so is its bias.
  template <class Take>
  void sum_in_tiles(const IntegerRows& weights, Codes inputs, const Take& take) {
    const bool whole = weights.depth <= longest_row();
    const Word code = whole && !weights.biases.empty() ? core::multiply | Word{core::biased} : core::multiply;
    const Index count = weights.probes_in(inputs);
    const Index width = std::min(together(weights.depth, 1), std::max<Index>(count, 1));
    in_runs(weights.count, std::min(most_rows(weights), link_.most_results() / width), [&](Run rows) {
      in_runs(count, width, [&](Run probes) {
        std::vector<std::int64_t> sums(detail::to_size(rows.count * probes.count));
        std::vector<std::int32_t> part(sums.size());
        in_runs(weights.depth, longest_row(), [&](Run columns) {
          run(code, weights, inputs, rows, columns, probes, part);
          for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += part[i];
        });
        for (Index i = 0; i < std::ssize(sums); ++i) {
          const Index row = rows.first + i / probes.count;
          take(row, probes.first + i % probes.count,
               saturated(detail::at(sums, i) + (whole ? 0 : weights.bias(row))));
        }
      });
    });
  }

  /// Calls take(row, probe, sum) for the best rows of each tile.
  template <class Take>
  void rank_in_tiles(const IntegerRows& weights, Codes inputs, const Take& take) {
    const Index top = link_.geometry().top;
    const Word code = weights.biases.empty() ? core::search : core::search | Word{core::biased};
    in_runs(weights.count, most_rows(weights), [&](Run rows) {
      in_runs(weights.probes_in(inputs), together(weights.depth, 2 * top), [&](Run probes) {
        std::vector<std::int32_t> pairs(detail::to_size(2 * top * probes.count));
        run(code, weights, inputs, rows, {0, weights.depth}, probes, pairs);
        for (Index i = 0; i < top * probes.count; ++i) {
          if (i % top >= rows.count) continue;
          const Index row = detail::at(pairs, 2 * i + 1);
          detail::require<DeviceError>(row >= 0 && row < rows.count, "the core ranked row ", row, " of ",
                                       rows.count);
          take(rows.first + row, probes.first + i / top, detail::at(pairs, 2 * i));
        }
      });
    });
  }

  /// One command, after loading what it needs.
  void run(Word code, const IntegerRows& weights, Codes inputs, Run rows, Run columns, Run probes,
           std::span<std::int32_t> results) {
    const Index lanes = link_.geometry().lanes;
    const Index words = words_in(columns);
    if ((code & core::biased) != 0) load_biases(weights, rows);
    const std::optional<Index> base = resident(weights, columns);

    // The probes take turns, a word each.
    stream_.assign(detail::to_size(words * probes.count * lanes), 0);
    for (Index i = 0; i < words * probes.count; ++i) {
      const Index column = i / probes.count * lanes;
      std::copy_n(
          &detail::at(inputs, (probes.first + i % probes.count) * weights.depth + columns.first + column),
          std::min(lanes, columns.count - column), &detail::at(stream_, i * lanes));
    }
    if (!base) append(weights, rows, columns);
    cycles_.running += link_.run({base ? code : code | core::streamed, rows.count, words, probes.count,
                                  base ? *base + rows.first * words : 0},
                                 stream_, results);
  }

  /// Where these columns of every row begin. Weights that do not fit as a whole are streamed instead, since
  /// their parts would only push each other out.
  std::optional<Index> resident(const IntegerRows& weights, Run columns) {
    if (weights.count > residents_.capacity() / words_in({0, weights.depth})) return std::nullopt;
    const Slice slice{weights.identity, columns.first, columns.count};
    if (const std::optional<Index> base = residents_.find(slice)) return base;
    const Index base = residents_.place(slice, weights.count * words_in(columns));
    stream_.clear();
    append(weights, {0, weights.count}, columns);
    cycles_.loading += link_.run(
        {.code = core::load_weights, .rows = weights.count, .words = words_in(columns), .base = base},
        stream_, {});
    return base;
  }

  /// Each takes a beat of its own.
  void load_biases(const IntegerRows& weights, Run rows) {
    constexpr Index beat = 8;
    const Slice slice{weights.identity, rows.first, rows.count};
    if (std::exchange(biases_, slice) == slice) return;
    stream_.assign(detail::to_size(beat * rows.count), 0);
    for (Index i = 0; i < rows.count; ++i)
      std::memcpy(&detail::at(stream_, beat * i), &detail::at(weights.biases, rows.first + i),
                  sizeof(std::int32_t));
    cycles_.loading += link_.run({.code = core::load_biases, .rows = rows.count}, stream_, {});
  }

  /// Zeros fill each row's last word.
  void append(const IntegerRows& weights, Run rows, Run columns) {
    const Index start = std::ssize(stream_);
    const Index length = words_in(columns) * link_.geometry().lanes;
    stream_.resize(detail::to_size(start + rows.count * length));
    for (Index i = 0; i < rows.count; ++i)
      weights.copy(rows.first + i, columns.first, columns.count, &detail::at(stream_, start + i * length));
  }

  std::mutex mutex_;
  Link<Block, Buffer> link_;
  Residents residents_;
  std::optional<Slice> biases_;  // those in the core
  std::vector<std::int8_t> stream_;
  Cycles cycles_;
  bool interrupted_ = false;  // a job ended early, so what is in the core is unknown
};

}  // namespace lineament::fpga
