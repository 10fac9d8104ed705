// Filter responses at half the resolution of an image, and grids of cells read from them at any points.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <lineament/image/geometry.hpp>
#include <lineament/kernels/elementwise.hpp>

namespace lineament {

/// `side` x `side` cells around a point, `spacing` pixels apart.
struct CellGrid {
  Index side = 4;      ///< In cells.
  double spacing = 4;  ///< In pixels.
};

/// The channels of one place lie side by side, so that a cell is read as whole vectors.
template <int Channels>
class CellMap {
 public:
  /// Each place of `responses` stands for 2x2 pixels, from `margin` pixels into the image. They are smoothed
  /// by (1 2 1) each way, so that a cell is about a triangle 8 pixels wide.
  CellMap(Plane<float> responses, Index margin) : values_(std::move(responses)), margin_(margin) {
    detail::require(values_.rows() >= 4 && values_.cols() >= 4 * Channels, "expected an image of at least ",
                    8 + 2 * margin, " pixels a side");
    Plane<float> across(values_.rows(), values_.cols());
    smooth(values_, across, Channels);
    smooth(across, values_, values_.cols());
  }

  /// Of one descriptor.
  static constexpr Index length(CellGrid grid) { return grid.side * grid.side * Channels; }

  /// A column for each point, by row of cells, column and channel: the square roots of its shares of the
  /// total. Cells beyond the edge repeat the last ones.
  [[nodiscard]] Matrix<float> describe(const Shape& points, CellGrid grid) const {
    Matrix<float> result(length(grid), std::ssize(points));
    std::vector<Tap> taps;
    taps.reserve(points.size() * detail::to_size(2 * grid.side));
    for (const Point point : points) {
      add_taps(taps, point.y, grid, values_.rows(), values_.cols());
      add_taps(taps, point.x, grid, values_.cols() / Channels, Channels);
    }
    kernels::dispatch([in = values_.data(), below = values_.cols(), out = result.data(),
                       count = result.cols(), side = grid.side,
                       all = taps.data()](auto isa) LINEAMENT_KERNEL {
      constexpr int lanes = std::min(Channels, decltype(isa)::template lanes<float>);
      for (Index i = 0; i < count; ++i)
        read_grid<lanes>(in, below, all + 2 * side * i, side, out + i * side * side * Channels);
    });
    kernels::square_roots(result.data(), result.size());
    return result;
  }

  /// Where each value of a descriptor is found in that of the mirror image, given that for the channels.
  template <class Twin>
  static std::vector<Index> mirror(CellGrid grid, const Twin& twin_of_channel) {
    std::vector<Index> order;
    for (Index cell = 0; cell < grid.side * grid.side; ++cell) {
      const Index twin = cell - 2 * (cell % grid.side) + grid.side - 1;
      for (Index channel = 0; channel < Channels; ++channel)
        order.push_back(twin * Channels + twin_of_channel(channel));
    }
    return order;
  }

 private:
  /// Linear interpolation along one axis: the first place, and the share of the next.
  struct Tap {
    int offset;
    float share;
  };

  /// The first and last `step` values are copied.
  static void smooth(const Plane<float>& from, Plane<float>& to, Index step) {
    std::copy_n(from.data(), step, to.data());
    std::copy_n(from.data() + from.size() - step, step, to.data() + to.size() - step);
    kernels::dispatch(
        [step, in = from.data(), out = to.data() + step, count = from.size() - 2 * step]() LINEAMENT_KERNEL {
          kernels::overlapping_loop<16>(
              count, [=](Index i) LINEAMENT_KERNEL { out[i] = in[i] + 2 * in[i + step] + in[i + 2 * step]; });
        });
  }

  /// The outermost places are not smoothed properly, and are left out.
  void add_taps(std::vector<Tap>& taps, double centre, CellGrid grid, Index places, Index stride) const {
    const double first =
        centre - static_cast<double>(margin_ + 1) - grid.spacing * static_cast<double>(grid.side - 1) / 2;
    for (Index cell = 0; cell < grid.side; ++cell) {
      const double wanted = (first + grid.spacing * static_cast<double>(cell)) / 2;
      const double place = wanted > 1 ? std::min(wanted, static_cast<double>(places - 2)) : 1;
      const auto whole = static_cast<Index>(place);
      taps.push_back(
          {static_cast<int>(whole * stride), static_cast<float>(place - static_cast<double>(whole))});
    }
  }

  /// `taps` has those of the rows, and then those of the columns.
  template <int Lanes>
  LINEAMENT_KERNEL static void read_grid(const float* map, Index below, const Tap* taps, Index side,
                                         float* out) {
    using Values = kernels::Pack<float, Lanes>;
    constexpr float least_total = 1e-3F;  // keeps rounding in a flat image from becoming a pattern
    const auto mix = [](Values& value, const float* from, float share) LINEAMENT_KERNEL {
      Values next;
      kernels::load(value, from);
      kernels::load(next, from + Channels);
      value += share * (next - value);
    };
    Values totals = {};
    float* to = out;
    for (const Tap* row = taps; row < taps + side; ++row) {
      for (const Tap* column = taps + side; column < taps + 2 * side; ++column) {
        for (Index channel = 0; channel < Channels; channel += Lanes, to += Lanes) {
          Values upper;
          Values lower;
          mix(upper, map + row->offset + column->offset + channel, column->share);
          mix(lower, map + row->offset + column->offset + channel + below, column->share);
          upper += row->share * (lower - upper);
          kernels::store(upper, to);
          totals += upper;
        }
      }
    }
    float total = least_total;
    for (int lane = 0; lane < Lanes; ++lane) total += totals[lane];
    for (const float gain = 1 / total; out < to; out += Lanes) {
      Values value;
      kernels::load(value, out);
      kernels::store(Values{gain * value}, out);
    }
  }

  Plane<float> values_;
  Index margin_;
};

}  // namespace lineament
