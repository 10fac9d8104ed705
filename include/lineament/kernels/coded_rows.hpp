// An 8-bit copy of some rows, which tells which of them can be near a probe.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <lineament/kernels/best_rows.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament::kernels {

/// The rows that seem nearest to a probe, in order. After each, a distance that no row not yet listed is
/// within.
struct Shortlist {
  std::vector<Index> rows;
  std::vector<double> beyond;
};

/// Rows and probes share one scale, so the codes t nearest to q have the most q . t - |t|^2 / 2. By the
/// triangle inequality, a true distance is at least that of the codes, less what rounding moved the probe and
/// the row.
template <class Scalar>
class CodedRows {
 public:
  /// Sums lie from -1.5 to 0.5 times 127^2 x the depth, which a `TopKCollector` then holds.
  static constexpr Index max_depth = Index{1} << 16;

  /// Codes the rows that `exact` has gained. Only a value beyond the scale makes it code them all again.
  /// Changes nothing if it throws.
  void follow(const Panels<Scalar>& exact) {
    if (exact.rows() == codes_.rows()) return;
    Index first = codes_.rows() / height * height;
    const Index end = detail::ceil_div(exact.rows(), height) * height;
    biases_.resize(detail::to_size(end));
    if (codes_.rows() == 0) codes_ = Panels<Quad>(detail::ceil_div(exact.depth(), 4));
    codes_.reserve(exact.rows());
    codes_.resize(exact.rows(), codes_.depth());
    if (const Scalar largest = max_magnitude(exact.row(first), (end - first) * exact.depth());
        largest > 127 * scale_) {
      scale_ = largest / (first == 0 ? 127 : 100);  // with room to grow
      first = 0;
      worst_rounding_ = 0;
    }
    for (Index row = first; row < end; row += height)
      worst_rounding_ = std::max(worst_rounding_,
                                 std::ranges::max(code_panel(exact, row, codes_, &detail::at(biases_, row))));
    record(std::as_bytes(std::span(codes_.row(first), detail::to_size((end - first) * codes_.depth()))));
  }

  /// The last row takes its place.
  void erase(Index row) {
    std::int32_t& last = detail::at(biases_, codes_.rows() - 1);
    detail::at(biases_, row) = last;
    last = 0;
    codes_.erase(row);
    record(std::as_bytes(std::span(&row, 1)));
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
    const std::vector<RankedRow> best = search(codes_, biases_, identity_, coded.columns(), top, policy);

    std::vector<Shortlist> lists(detail::to_size(probes.cols()));
    for (std::size_t j = 0; j < lists.size(); ++j) {
      const auto own = std::span(best).subspan(j * detail::to_size(top), detail::to_size(top));
      const double moved = 1.01 * static_cast<double>(roundings[j] + worst_rounding_) + 0.01;
      for (const RankedRow ranked : own) {
        // Halves that were rounded down only lower this.
        const double apart = std::sqrt(std::max(0.0, -2 * (static_cast<double>(own_biases[j]) + ranked.sum)));
        lists[j].rows.push_back(ranked.row);
        lists[j].beyond.push_back(static_cast<double>(scale_) * std::max(0.0, apart - moved));
      }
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
              error = moved.data(), square = squares.data()]() LINEAMENT_KERNEL {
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

  /// The identity is a checksum of every change so far.
  void record(std::span<const std::byte> change) {
    identity_ = detail::chained_checksum(identity_, {detail::checksum(change), detail::to_size(codes_.rows()),
                                                     detail::to_size(codes_.depth())});
  }

  Panels<Quad> codes_;
  std::vector<std::int32_t> biases_;
  Scalar scale_ = static_cast<Scalar>(1e-15);  // distances far below this underflow when they are squared
  Scalar worst_rounding_ = 0;
  std::uint64_t identity_ = 0;
};

}  // namespace lineament::kernels
