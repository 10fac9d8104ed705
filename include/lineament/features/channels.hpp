// What the detector and the landmark locator see of an image: channels of gradients (after Dollar et al.
// 2014), in cells of 2 by 2 pixels. All are divided by the local contrast, so dim faces look as bright ones.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <lineament/core/linkage.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/kernels/ferns.hpp>

namespace lineament {

/// The channels of one image, as bytes.
class Channels {
 public:
  /// The gradient along each of 8 directions, its size, the tone, and a constant to compare one cell with.
  static constexpr Index directions = 8;
  static constexpr Index varying = directions + 2;  ///< All channels but the constant.
  static constexpr Index count = varying + 1;       ///< All channels.

  /// `margin` cells are added on each side, where the edge pixels run on. The outermost two are not exact.
  LINEAMENT_FUNCTION explicit Channels(const Plane<float>& image, Index margin = 0);

  /// In cells.
  [[nodiscard]] Size size() const { return size_; }

  /// Channel after channel, and row after row in each. Values are from 0 to `kernels::most_cell`.
  [[nodiscard]] const std::int8_t* cells() const {
    return reinterpret_cast<const std::int8_t*>(memory_.data());
  }

  /// A square of the cells, in the same order.
  [[nodiscard]] Vector<std::int8_t> window(Index left, Index top, Index side) const {
    Vector<std::int8_t> values(count * side * side);
    for (Index line = 0; line < count * side; ++line) {
      std::copy_n(cells() + (line / side * size_.height + top + line % side) * size_.width + left, side,
                  &values[line * side]);
    }
    return values;
  }

 private:
  static constexpr Index block = 64;  // the cells in the widest vector
  static constexpr std::int8_t middle = kernels::most_cell / 2;

  /// So that noise is not blown up: a slope of about one grey level, and a share of the light.
  static constexpr float least_slope = 0.02F;
  static constexpr float least_contrast = 0.02F;

  /// The four pixels of each cell, as four images, so that a loop over cells reads neighbouring values.
  struct Pixels {
    const float* top_left;
    const float* top_right;
    const float* bottom_left;
    const float* bottom_right;
    Index width;

    [[nodiscard]] LINEAMENT_KERNEL float total(Index i) const {
      return top_left[i] + top_right[i] + bottom_left[i] + bottom_right[i];
    }

    /// Of term(the central differences across and down) over the pixels of cell i.
    template <class Term>
    [[nodiscard]] LINEAMENT_KERNEL auto sum(Index i, Term term) const -> decltype(term(0.0F, 0.0F)) {
      return term(top_right[i] - top_right[i - 1], bottom_left[i] - bottom_left[i - width]) +
             term(top_left[i + 1] - top_left[i], bottom_right[i] - bottom_right[i - width]) +
             term(bottom_right[i] - bottom_right[i - 1], top_left[i + width] - top_left[i]) +
             term(bottom_left[i + 1] - bottom_left[i], top_right[i + width] - top_right[i]);
    }
  };

  struct Amounts {
    float along_u;
    float against_u;
    float along_v;
    float against_v;

    LINEAMENT_KERNEL Amounts operator+(Amounts other) const {
      return {along_u + other.along_u, against_u + other.against_u, along_v + other.along_v,
              against_v + other.against_v};
    }
  };

  class Phases {
   public:
    static Index floats_for(Size size) { return 4 * (size.height + 2 * spare) * size.width; }

    /// `room` has `floats_for` the size.
    Phases(const Plane<float>& image, Index margin, Size size, float* room) : size_(size), values_(room) {
      kernels::dispatch([=, in = image.data(), rows = image.rows(), columns = image.cols(),
                         out = room]() LINEAMENT_KERNEL {
        const Index height = size.height + 2 * spare;
        for (Index y = 0; y < 2 * height; ++y) {
          const float* const from = in + std::clamp<Index>(y - 2 * (margin + spare), 0, rows - 1) * columns;
          float* const left = out + (y % 2 * 2 * height + y / 2) * size.width;
          float* const right = left + height * size.width;
          kernels::repeatable_loop<16>(columns / 2, [=](Index x) LINEAMENT_KERNEL {
            left[margin + x] = from[2 * x];
            right[margin + x] = from[2 * x + 1];
          });
          for (Index x = 0; x < margin; ++x) {
            left[x] = right[x] = from[0];
            left[size.width - 1 - x] = right[size.width - 1 - x] = from[columns - 1];
          }
        }
      });
    }

    [[nodiscard]] Pixels from(Index cell) const {
      const Index each = floats_for(size_) / 4;
      const float* const first = values_ + spare * size_.width + cell;
      return {first, first + each, first + 2 * each, first + 3 * each, size_.width};
    }

   private:
    static constexpr Index spare = 3;  // rows that loops may read above and below
    Size size_;
    const float* values_;
  };

  LINEAMENT_KERNEL static std::int8_t level(float value) {
    return static_cast<std::int8_t>(std::max(std::min(static_cast<int>(value), int{kernels::most_cell}), 0));
  }

  [[nodiscard]] std::int8_t* channel(Index number) {
    return reinterpret_cast<std::int8_t*>(memory_.data()) + number * size_.area();
  }

  static Size cells_of(const Plane<float>& image, Index margin) {
    const Size cells{image.cols() / 2 + 2 * margin, image.rows() / 2 + 2 * margin};
    detail::require(margin >= 0 && image.size() > 0 && cells.area() >= block,
                    "expected an image of at least ", block, " cells and a margin of at least 0, got ", cells,
                    " and ", margin);
    return cells;
  }

  [[nodiscard]] Index cell_floats() const {
    return detail::ceil_div(count * size_.area() + kernels::fern_overrun, 4);
  }

  /// A gradient is a sum of the two nearest directions. Their amounts are smoothed by 1 2 1 each way, a few
  /// rows at a time so that they stay in cache.
  LINEAMENT_FUNCTION void pool_directions(const Phases& phases, const float* gains);

  /// Four rows of amounts: along and against one axis or diagonal, and then the other. Each is twice
  /// max(0, g . u - |g x u|), for its direction u.
  template <bool Diagonal>
  static void split(Pixels pixels, Index length, Plane<float>& amounts) {
    kernels::dispatch([=, out = amounts.data(), row = amounts.cols()]() LINEAMENT_KERNEL {
      kernels::overlapping_loop<16>(length, [=](Index i) LINEAMENT_KERNEL {
        const Amounts sums = pixels.sum(i, [](float x, float y) LINEAMENT_KERNEL {
          const float u = Diagonal ? 0.7071F * (x + y) : x;
          const float v = Diagonal ? 0.7071F * (x - y) : y;
          const auto twice_positive = [](float excess) LINEAMENT_KERNEL { return excess + std::abs(excess); };
          return Amounts{twice_positive(u - std::abs(v)), twice_positive(-u - std::abs(v)),
                         twice_positive(v - std::abs(u)), twice_positive(-v - std::abs(u))};
        });
        out[i] = sums.along_u;
        out[row + i] = sums.against_u;
        out[2 * row + i] = sums.along_v;
        out[3 * row + i] = sums.against_v;
      });
    });
  }

  /// `from` begins a row and a cell before the first of `to`.
  static void smooth(const float* from, Index width, Index length, const float* gain, float* columns,
                     std::int8_t* to) {
    kernels::dispatch([=]() LINEAMENT_KERNEL {
      kernels::overlapping_loop<16>(length + 2, [=](Index i) LINEAMENT_KERNEL {
        columns[i] = from[i] + 2 * from[i + width] + from[i + 2 * width];
      });
      kernels::overlapping_loop<block>(length, [=](Index i) LINEAMENT_KERNEL {
        to[i] = level(2.5F * gain[i] * (columns[i] + 2 * columns[i + 1] + columns[i + 2]));
      });
    });
  }

  Size size_;
  /// The cells, and then all that they are made from. It is one block, so that the next image can reuse it
  /// whole.
  Vector<float> memory_;
};

#if LINEAMENT_DEFINITIONS
void Channels::pool_directions(const Phases& phases, const float* gains) {
  const Index width = size_.width;
  const Index stretch = std::min(std::max<Index>(12 * width, 2048), size_.area());
  Plane<float> amounts(5, stretch + 2 * width + 2);
  for (Index done = 0; done < size_.area(); done += stretch) {
    const Index first = std::min(done, size_.area() - block);
    const Index length = std::min(stretch, size_.area() - first);
    const Pixels pixels = phases.from(first - width - 1);
    for (const bool diagonal : {false, true}) {
      diagonal ? split<true>(pixels, length + 2 * width + 2, amounts)
               : split<false>(pixels, length + 2 * width + 2, amounts);
      for (Index k = 0; k < 4; ++k)
        smooth(&amounts(k, 0), width, length, gains + first, &amounts(4, 0),
               channel(4 * Index{diagonal} + k) + first);
    }
  }
}

Channels::Channels(const Plane<float>& image, Index margin)
    : size_(cells_of(image, margin)), memory_(cell_floats() + Phases::floats_for(size_) + 5 * size_.area()) {
  const Phases phases(image, margin, size_, memory_.data() + cell_floats());
  const auto plane = [&](Index number) { return memory_.data() + memory_.size() - number * size_.area(); };
  float* const tones = plane(1);
  float* const slopes = plane(2);
  float* const contrast = plane(3);
  float* const surround = plane(4);
  float* const gains = plane(5);
  kernels::dispatch([pixels = phases.from(0), area = size_.area(), tone = tones,
                     slope = slopes]() LINEAMENT_KERNEL {
    kernels::overlapping_loop<16>(area, [=](Index i) LINEAMENT_KERNEL {
      tone[i] = pixels.total(i);
      slope[i] = pixels.sum(i, [](float x, float y) LINEAMENT_KERNEL { return std::abs(x) + std::abs(y); });
    });
  });
  Smooth{2}.filter_into(slopes, size_, contrast);
  Smooth{2}.filter_into(tones, size_, surround);
  kernels::dispatch([area = size_.area(), gain = gains, tone = tones, around = surround, nearby = contrast,
                     slope = slopes, out = channel(directions)]() LINEAMENT_KERNEL {
    kernels::overlapping_loop<block>(area, [=](Index i) LINEAMENT_KERNEL {
      gain[i] = 1 / (nearby[i] + least_slope + least_contrast * std::abs(around[i]));
      out[i] = level(30 * gain[i] * slope[i]);
      out[area + i] = level(middle + 20 * gain[i] * (tone[i] - around[i]));
    });
  });
  pool_directions(phases, gains);
  std::fill_n(channel(varying), size_.area() + kernels::fern_overrun, middle);
}
#endif

}  // namespace lineament
