// What the detector and the landmark locator see of an image: channels of gradients (after Dollar et al.
// 2014), in cells of 2 by 2 pixels. All are divided by the local contrast, so dim faces look as bright ones.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <lineament/image/smooth.hpp>
#include <lineament/kernels/ferns.hpp>

namespace lineament {

class Channels {
 public:
  /// The gradient along each of 8 directions, its size, the tone, and a constant to compare one cell with.
  static constexpr Index directions = 8;
  static constexpr Index varying = directions + 2;
  static constexpr Index count = varying + 1;

  /// `margin` cells are added on each side, where the edge pixels run on. The outermost two are not exact.
  explicit Channels(const Plane<float>& image, Index margin = 0)
      : size_{image.cols() / 2 + 2 * margin, image.rows() / 2 + 2 * margin},
        cells_(count * size_.area() + kernels::fern_overrun) {
    const Phases phases(image, margin, size_);
    Plane<float> tones(size_.height, size_.width);
    Plane<float> slopes(size_.height, size_.width);
    kernels::dispatch([pixels = phases.from(0), area = size_.area(), tone = tones.data(),
                       slope = slopes.data()](auto /*isa*/) LINEAMENT_KERNEL {
      kernels::vector_loop(area, [=](Index i) LINEAMENT_KERNEL {
        tone[i] = pixels.total(i);
        slope[i] = pixels.sum(i, [](float x, float y) LINEAMENT_KERNEL { return std::abs(x) + std::abs(y); });
      });
    });
    Plane<float> gains = Smooth{2}.filter(slopes);
    const Plane<float> surround = Smooth{2}.filter(tones);
    kernels::dispatch([area = size_.area(), gain = gains.data(), tone = tones.data(),
                       around = surround.data(), slope = slopes.data(),
                       out = channel(directions)](auto /*isa*/) LINEAMENT_KERNEL {
      kernels::vector_loop(area, [=](Index i) LINEAMENT_KERNEL {
        gain[i] = 1 / (gain[i] + least_slope + least_contrast * std::abs(around[i]));
        out[i] = level(30 * gain[i] * slope[i]);
        out[area + i] = level(middle + 20 * gain[i] * (tone[i] - around[i]));
      });
    });
    pool_directions(phases, gains);
    std::fill(channel(varying), cells_.data() + cells_.size(), middle);
  }

  /// In cells.
  [[nodiscard]] Size size() const { return size_; }

  /// Channel after channel, and row after row in each. Values are from 0 to `kernels::most_cell`.
  [[nodiscard]] const std::int8_t* cells() const { return cells_.data(); }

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
    [[nodiscard]] LINEAMENT_KERNEL float sum(Index i, Term term) const {
      return term(top_right[i] - top_right[i - 1], bottom_left[i] - bottom_left[i - width]) +
             term(top_left[i + 1] - top_left[i], bottom_right[i] - bottom_right[i - width]) +
             term(bottom_right[i] - bottom_right[i - 1], top_left[i + width] - top_left[i]) +
             term(bottom_left[i + 1] - bottom_left[i], top_right[i + width] - top_right[i]);
    }
  };

  class Phases {
   public:
    Phases(const Plane<float>& image, Index margin, Size size)
        : size_(size), values_(4 * (size.height + 2 * spare), size.width) {
      kernels::dispatch([=, in = image.data(), rows = image.rows(), columns = image.cols(),
                         out = values_.data()](auto /*isa*/) LINEAMENT_KERNEL {
        const Index height = size.height + 2 * spare;
        for (Index y = 0; y < 2 * height; ++y) {
          const float* const from = in + std::clamp<Index>(y - 2 * (margin + spare), 0, rows - 1) * columns;
          float* const left = out + (y % 2 * 2 * height + y / 2) * size.width;
          float* const right = left + height * size.width;
          kernels::vector_loop(columns / 2, [=](Index x) LINEAMENT_KERNEL {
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
      const Index each = values_.size() / 4;
      const float* const first = values_.data() + spare * size_.width + cell;
      return {first, first + each, first + 2 * each, first + 3 * each, size_.width};
    }

   private:
    static constexpr Index spare = 3;  // rows that loops may read above and below
    Size size_;
    Plane<float> values_;
  };

  LINEAMENT_KERNEL static std::int8_t level(float value) {
    return static_cast<std::int8_t>(std::max(std::min(static_cast<int>(value), int{kernels::most_cell}), 0));
  }

  [[nodiscard]] std::int8_t* channel(Index number) { return cells_.data() + number * size_.area(); }

  /// A gradient is a sum of the two nearest directions. Their amounts are smoothed by 1 2 1 each way, a few
  /// rows at a time so that they stay in cache.
  void pool_directions(const Phases& phases, const Plane<float>& gains) {
    const Index width = size_.width;
    const Index stretch = std::min(std::max<Index>(12 * width, 2048), size_.area());
    Plane<float> amounts(3, stretch + 2 * width + 2);
    for (Index first = 0; first < size_.area(); first += stretch) {
      kernels::dispatch([width, length = std::min(stretch, size_.area() - first), area = size_.area(),
                         pixels = phases.from(first - width - 1), gain = gains.data() + first,
                         forwards = &amounts(0, 0), backwards = &amounts(1, 0), columns = &amounts(2, 0),
                         out = cells_.data() + first](auto /*isa*/) LINEAMENT_KERNEL {
        const auto smooth = [=](const float* from, std::int8_t* to) LINEAMENT_KERNEL {
          kernels::vector_loop(length + 2, [=](Index i) LINEAMENT_KERNEL {
            columns[i] = from[i] + 2 * from[i + width] + from[i + 2 * width];
          });
          kernels::vector_loop(length, [=](Index i) LINEAMENT_KERNEL {
            to[i] = level(2.5F * gain[i] * (columns[i] + 2 * columns[i + 1] + columns[i + 2]));
          });
        };
        // Twice max(0, g . u - |g x u|), for the direction u and for its opposite.
        const auto both_ways = [=](Index pair, auto along, auto aside) LINEAMENT_KERNEL {
          kernels::vector_loop(length + 2 * width + 2, [=](Index i) LINEAMENT_KERNEL {
            const auto amount = [=](float sign) LINEAMENT_KERNEL {
              return pixels.sum(i, [=](float x, float y) LINEAMENT_KERNEL {
                const float excess = sign * along(x, y) - std::abs(aside(x, y));
                return excess + std::abs(excess);
              });
            };
            forwards[i] = amount(1);
            backwards[i] = amount(-1);
          });
          smooth(forwards, out + 2 * pair * area);
          smooth(backwards, out + (2 * pair + 1) * area);
        };
        const auto across = [](float x, float /*y*/) LINEAMENT_KERNEL { return x; };
        const auto down = [](float /*x*/, float y) LINEAMENT_KERNEL { return y; };
        const auto falling = [](float x, float y) LINEAMENT_KERNEL { return 0.7071F * (x + y); };
        const auto rising = [](float x, float y) LINEAMENT_KERNEL { return 0.7071F * (x - y); };
        both_ways(0, across, down);
        both_ways(1, down, across);
        both_ways(2, falling, rising);
        both_ways(3, rising, falling);
      });
    }
  }

  Size size_;
  Vector<std::int8_t> cells_;
};

}  // namespace lineament
