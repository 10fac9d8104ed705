// An 8-bit copy of some rows, which tells which of them can be near a probe.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/checksum.hpp>
#include <lineament/kernels/byte_term.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/tiles.hpp>

namespace lineament::kernels {

/// Most runs hold nothing that can enter, which their highest sum shows.
inline void offer_rows(const Quad* products, Quad excess, std::span<const std::int32_t> biases,
                       Index first_row, BestRows& best) {
  const auto sum = [=, bias = biases.data()](Index i)
                       LINEAMENT_KERNEL { return static_cast<std::int32_t>(products[i] - excess) + bias[i]; };
  dispatch([=, &best, count = std::ssize(biases)](auto /*isa*/) LINEAMENT_KERNEL {
    constexpr Index run = 32;
    const auto highest = [sum](Index first, Index length) LINEAMENT_KERNEL {
      std::int32_t most = std::numeric_limits<std::int32_t>::min();
      vector_loop(length, [&most, sum, first](Index i)
                              LINEAMENT_KERNEL { most = sum(first + i) > most ? sum(first + i) : most; });
      return most;
    };
    std::int32_t bar = best.bar();
    if (highest(0, count) < bar) return;
    for (Index first = 0; first < count; first += run) {
      if (first + run <= count && highest(first, run) < bar) continue;
      for (Index i = first; i < std::min(first + run, count); ++i) {
        if (sum(i) < bar) continue;
        best.offer({sum(i), first_row + i});
        bar = best.bar();
      }
    }
  });
}

/// The host's side of an `IntegerSearch`, for sums that fit in 32 bits.
inline std::vector<RankedRow> best_rows(const Panels<Quad>& rows, std::span<const std::int32_t> biases,
                                        const Matrix<Quad>& probes, Index top, const Execution& policy) {
  constexpr Index rows_per_task = Index{1} << 19;
  constexpr Index block = 256;
  std::vector<Quad> excesses;
  for (Index j = 0; j < probes.cols(); ++j) {
    const auto* const codes = reinterpret_cast<const std::int8_t*>(&probes(0, j));
    excesses.push_back(ByteTerm::bias(active_set()) *
                       static_cast<Quad>(std::accumulate(codes, codes + 4 * probes.rows(), 0)));
  }
  auto parts = policy.collect(detail::ceil_div(rows.rows(), rows_per_task), [&](Index task) {
    std::vector best(excesses.size(), BestRows(top));
    Matrix<Quad> sums(block, probes.cols());
    const Index end = std::min((task + 1) * rows_per_task, rows.rows());
    for (Index first = task * rows_per_task; first < end; first += block) {
      const Index count = std::min(block, end - first);
      run_tiles<ByteTerm, Quad>({.left = &rows,
                                 .first_row = first,
                                 .end_row = first + count,
                                 .first_k = 0,
                                 .depth = rows.depth(),
                                 .right = {probes.data(), probes.rows()},
                                 .columns = probes.cols(),
                                 .out = {sums.data(), block}});
      for (Index j = 0; j < probes.cols(); ++j)
        offer_rows(&sums(0, j), detail::at(excesses, j),
                   biases.subspan(detail::to_size(first), detail::to_size(count)), first,
                   detail::at(best, j));
    }
    return best;
  });
  std::vector<RankedRow> all;
  for (std::size_t j = 0; j < excesses.size(); ++j) {
    BestRows best(top);
    for (auto& part : parts) {
      for (const RankedRow row : std::move(part[j]).sorted()) best.offer(row);
    }
    for (const RankedRow row : std::move(best).sorted()) all.push_back(row);
  }
  return all;
}

/// The rows that seem nearest to a probe, and a distance that no other row is within.
struct Shortlist {
  std::vector<Index> rows;
  double beyond = 0;
};

/// Rows and probes share one scale, so the codes t nearest to q have the most q . t - |t|^2 / 2. By the
/// triangle inequality, a true distance is at least that of the codes, less what rounding moved the probe and
/// the row.
template <class Scalar>
class CodedRows {
 public:
  /// 1.5 x 127^2 times this is below 2^31.
  static constexpr Index max_depth = Index{1} << 16;

  /// Codes the rows that `exact` has gained. Only a value beyond the scale makes it code them all again.
  /// Changes nothing if it throws.
  void follow(const Panels<Scalar>& exact) {
    if (exact.rows() == codes_.rows()) return;
    Index first = codes_.rows() / height * height;
    const Index end = detail::ceil_div(exact.rows(), height) * height;
    biases_.resize(detail::to_size(end));
    codes_.resize(exact.rows(), detail::ceil_div(exact.depth(), 4));
    if (const Scalar largest = max_magnitude(exact.row(first), (end - first) * exact.depth());
        largest > 127 * scale_) {
      scale_ = largest / (first == 0 ? 127 : 100);  // with room to grow
      first = 0;
      worst_rounding_ = 0;
    }
    for (Index row = first; row < end; row += height)
      worst_rounding_ = std::max(worst_rounding_,
                                 std::ranges::max(code_panel(exact, row, codes_, &detail::at(biases_, row))));
    rename(std::as_bytes(std::span(codes_.row(first), detail::to_size((end - first) * codes_.depth()))));
  }

  template <class Predicate>
  void erase_if(const Predicate& unwanted) {
    for (Index i = 0, kept = 0; i < codes_.rows(); ++i) {
      const std::int32_t bias = std::exchange(detail::at(biases_, i), 0);
      unwanted(i) ? rename(std::as_bytes(std::span(&i, 1))) : void(detail::at(biases_, kept++) = bias);
    }
    codes_.erase_if(unwanted);
  }

  /// The `top` nearest for each probe, from 1 to all of them.
  [[nodiscard]] std::vector<Shortlist> nearest(const MatrixView<Scalar>& probes, Index top,
                                               const Execution& policy) const {
    const Panels<Scalar> exact(probes);
    Panels<Quad> coded;
    coded.resize(exact.rows(), codes_.depth());
    std::vector<std::int32_t> own_biases(detail::to_size(exact.rows() + height));
    std::vector<Scalar> roundings;
    for (Index row = 0; row < exact.rows(); row += height) {
      for (const Scalar moved : code_panel(exact, row, coded, &detail::at(own_biases, row)))
        roundings.push_back(moved);
    }
    const std::vector<RankedRow> best = search(coded.columns(), top, policy);

    std::vector<Shortlist> lists(detail::to_size(probes.cols()));
    for (std::size_t j = 0; j < lists.size(); ++j) {
      const auto own = std::span(best).subspan(j * detail::to_size(top), detail::to_size(top));
      for (const RankedRow ranked : own) lists[j].rows.push_back(ranked.row);
      // The last of the list bounds the rest, and halves that were rounded down only lower this.
      const double apart =
          std::sqrt(std::max(0.0, -2 * (static_cast<double>(own_biases[j]) + own.back().sum)));
      const double moved = 1.01 * static_cast<double>(roundings[j] + worst_rounding_) + 0.01;
      lists[j].beyond = static_cast<double>(scale_) * std::max(0.0, apart - moved);
    }
    return lists;
  }

 private:
  static constexpr Index height = Panels<Scalar>::height;

  template <class T>
  using EachLane = std::array<T, detail::to_size(height)>;

  /// Codes the panel that begins at this row, and returns how far that moves each of its rows, in codes.
  EachLane<Scalar> code_panel(const Panels<Scalar>& exact, Index row, Panels<Quad>& codes,
                              std::int32_t* biases) const {
    EachLane<Scalar> moved{};
    EachLane<std::int32_t> squares{};
    std::fill_n(codes.row(row), height * codes.depth(), 0);
    dispatch([depth = exact.depth(), gain = 1 / scale_, in = exact.row(row), out = codes.row(row),
              error = moved.data(), square = squares.data()](auto /*isa*/) LINEAMENT_KERNEL {
      for (Index k = 0; k < depth; ++k) {
        vector_loop(height, [=, from = in + k * height, to = out + k / 4 * height,
                             shift = static_cast<Quad>(k % 4 * 8)](Index i) LINEAMENT_KERNEL {
          const Scalar value = gain * from[i];
          const Scalar held = std::bit_cast<Scalar>(std::min(std::bit_cast<Bits<Scalar>>(std::abs(value)),
                                                             std::bit_cast<Bits<Scalar>>(Scalar{127})));
          const int code = static_cast<int>(std::copysign(held + Scalar{0.5}, value));
          to[i] |= (static_cast<Quad>(code) & 0xFF) << shift;
          square[i] += code * code;
          error[i] += (value - static_cast<Scalar>(code)) * (value - static_cast<Scalar>(code));
        });
      }
    });
    std::ranges::transform(squares, biases, [](std::int32_t square) { return -(square / 2); });
    for (Scalar& distance : moved) distance = std::sqrt(distance);
    return moved;
  }

  [[nodiscard]] std::vector<RankedRow> search(const Matrix<Quad>& probes, Index top,
                                              const Execution& policy) const {
    const auto biases = std::span(biases_).first(detail::to_size(codes_.rows()));
    if (!policy.searches()) return best_rows(codes_, biases, probes, top, policy);
    const auto bytes = [](const Quad* quads) { return reinterpret_cast<const std::int8_t*>(quads); };
    std::vector<RankedRow> best(detail::to_size(top * probes.cols()));
    policy.search({{bytes(codes_.row(0)), codes_.rows(), 4 * codes_.depth(), identity_, biases, height},
                   {bytes(probes.data()), detail::to_size(4 * probes.size())},
                   top,
                   best});
    return best;
  }

  /// The identity is a checksum of every change so far.
  void rename(std::span<const std::byte> change) {
    const std::array<std::uint64_t, 4> parts{identity_, detail::checksum(change),
                                             detail::to_size(codes_.rows()), detail::to_size(codes_.depth())};
    identity_ = detail::checksum(std::as_bytes(std::span(parts)));
  }

  Panels<Quad> codes_;
  std::vector<std::int32_t> biases_;
  Scalar scale_ = static_cast<Scalar>(1e-15);  // distances far below this underflow when they are squared
  Scalar worst_rounding_ = 0;
  std::uint64_t identity_ = 0;
};

}  // namespace lineament::kernels
