// A piece of an image at a working resolution, and turned views of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <lineament/core/execution.hpp>
#include <lineament/image/geometry.hpp>
#include <lineament/image/grey.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Each side times the zoom, and at least 1.
inline Size zoomed(Size size, double zoom) {
  const auto side = [zoom](Index pixels) {
    return std::max<Index>(std::lround(zoom * static_cast<double>(pixels)), 1);
  };
  return {side(size.width), side(size.height)};
}

/// As `resampled(to_grey(image), size)`, but a large image is never held whole in floats.
LINEAMENT_FUNCTION Plane<float> grey_at(const ImageView& image, Size size, const Execution& policy = {});

/// A grey piece of an image, from which turned and zoomed views are taken.
class Cutout {
 public:
  /// The part of the image in `box`, with `zoom` pixels for each of its own if that is fewer.
  Cutout(const ImageView& image, Box box, double zoom)
      : box_(visible_part(box, image)),
        grey_(grey_at(image.crop(box_), zoomed(box_.size(), std::min(zoom, 1.0)))) {
    widen();
  }

  /// Enough to view a face of about this pose and its surroundings, with `side` pixels across its box.
  static Cutout around(const ImageView& image, const Similarity& pose, double side) {
    return {image, box_of(pose * Similarity::of({}, 2)), side / pose.scale()};
  }

  /// The same piece at half the resolution.
  [[nodiscard]] LINEAMENT_FUNCTION Cutout halved() const;

  /// `place` takes the view's pixels, counted from its centre, to the image's. Sampling is bilinear, and the
  /// edge pixels run on outwards.
  [[nodiscard]] Plane<float> view(const Similarity& place, Size size) const {
    const double across = static_cast<double>(grey_.cols()) / static_cast<double>(box_.width);
    const double down = static_cast<double>(grey_.rows()) / static_cast<double>(box_.height);
    const Point first = place(Point{0.5, 0.5} - centre_of(size));
    const auto line = [](double start, double per_x, double per_y, double gain) {
      return Line{static_cast<float>(gain * start - 0.5), static_cast<float>(gain * per_x),
                  static_cast<float>(gain * per_y)};
    };
    return sample(line(first.x - static_cast<double>(box_.x), place.axis.x, -place.axis.y, across),
                  line(first.y - static_cast<double>(box_.y), place.axis.y, place.axis.x, down), size);
  }

 private:
  Cutout(Box box, Plane<float> grey) : box_(box), grey_(std::move(grey)) { widen(); }

  /// Every pixel that is sampled needs a neighbour to its right.
  void widen() {
    if (grey_.cols() == 1) grey_ = resampled(grey_, {2, grey_.rows()});
  }

  /// One coordinate in `grey_`, as a function of the view's.
  struct Line {
    float start;
    float per_x;
    float per_y;
  };

  /// Places are rounded to this part of a pixel, so that integers can clamp them.
  static constexpr int one = 256;

  /// One vector of pixels. Each is fetched with its right neighbour, which halves the loads.
  template <std::size_t... I>
  LINEAMENT_KERNEL static void interpolate(const float* image, int below, const int* corners,
                                           const int* rights, const int* downs, float* out,
                                           std::index_sequence<I...> /*lanes*/) {
    constexpr int lanes = sizeof...(I);
    using Values = kernels::Pack<float, lanes>;
    const auto mix = [](Values& a, const Values& b, const int* shares) LINEAMENT_KERNEL {
      kernels::Pack<int, lanes> share;
      kernels::load(share, shares);
      Values weight;
      kernels::convert(weight, share);
      a += weight * (b - a) * (1.0F / one);
    };
    const auto across = [&](Values& left, const float* row) LINEAMENT_KERNEL {
      Values first;
      Values second;
      fetch_pairs(first, row, corners, std::make_index_sequence<sizeof...(I) / 2>{});
      fetch_pairs(second, row, corners + lanes / 2, std::make_index_sequence<sizeof...(I) / 2>{});
      Values right;
      kernels::shuffle<(2 * I)...>(left, first, second);
      kernels::shuffle<(2 * I + 1)...>(right, first, second);
      mix(left, right, rights);
    };
    Values upper;
    Values lower;
    across(upper, image);
    across(lower, image + below);
    mix(upper, lower, downs);
    kernels::store(upper, out);
  }

  template <class Values, std::size_t... I>
  LINEAMENT_KERNEL static void fetch_pairs(Values& pairs, const float* row, const int* corners,
                                           std::index_sequence<I...> /*pairs*/) {
    const auto pair = [=](std::size_t i) LINEAMENT_KERNEL {
      double both = 0;
      kernels::load(both, row + corners[i]);
      return both;
    };
    pairs = LINEAMENT_AS<Values>(kernels::Pack<double, int{sizeof...(I)}>{pair(I)...});
  }

  [[nodiscard]] LINEAMENT_FUNCTION Plane<float> sample(Line u, Line v, Size size) const;

  Box box_;
  Plane<float> grey_;
};

#if LINEAMENT_DEFINITIONS
Plane<float> grey_at(const ImageView& image, Size size, const Execution& policy) {
  const Index width = image.size().width;
  const Index height = image.size().height;
  if (size.width > width || size.height > height) return resampled(to_grey(image), size);

  Plane<float> result(size.height, size.width);
  const double step = static_cast<double>(height) / static_cast<double>(size.height);
  policy.run_blocks(size.height, 128, [&](Index first, Index count) {
    if (size == image.size()) {
      std::copy_n(to_grey(image.crop({0, first, width, count})).data(), width * count, &result(first, 0));
      return;
    }
    // Rows are shrunk first, each from the few that it covers.
    Plane<float> rows = Plane<float>::Zero(count, width);
    const auto top = static_cast<Index>(static_cast<double>(first) * step);
    const Index end = std::min(static_cast<Index>(static_cast<double>(first + count) * step) + 1, height);
    Execution().run_blocks(end - top, 16, [&](Index offset, Index lines) {
      const Plane<float> band = to_grey(image.crop({0, top + offset, width, lines}));
      for (Index y = 0; y < lines; ++y) {
        const auto add = [&](Index row, double share) {
          if (share > 0 && row >= first && row < first + count)
            kernels::add_scaled(&rows(row - first, 0), static_cast<float>(share), &band(y, 0), width);
        };
        const double place = static_cast<double>(top + offset + y) / step;
        const Index row = std::min(static_cast<Index>(place), size.height - 1);
        const double within = std::min(static_cast<double>(row + 1) - place, 1 / step);
        add(row, within);
        add(row + 1, 1 / step - within);
      }
    });
    if (size.width < width) rows = Resize{size.width, count, Resampling::area}.filter(rows);
    std::copy_n(rows.data(), rows.size(), &result(first, 0));
  });
  return result;
}

Cutout Cutout::halved() const {
  const Index rows = grey_.rows() / 2;
  const Index columns = grey_.cols() / 2;
  if (2 * rows != grey_.rows() || 2 * columns != grey_.cols())
    return {box_, resampled(grey_, {grey_.cols() - columns, grey_.rows() - rows})};
  Plane<float> half(rows, columns);
  kernels::dispatch([=, in = grey_.data(), out = half.data()]() LINEAMENT_KERNEL {
    for (Index y = 0; y < rows; ++y) {
      kernels::repeatable_loop<16>(columns, [upper = in + 4 * y * columns, lower = in + (4 * y + 2) * columns,
                                             to = out + y * columns](Index x) LINEAMENT_KERNEL {
        to[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) * 0.25F;
      });
    }
  });
  return {box_, std::move(half)};
}

Plane<float> Cutout::sample(Line u, Line v, Size size) const {
  // Rows are worked in whole vectors. What passes the end of one is written over by the next.
  const Index padded = 16 * detail::ceil_div(size.width, 16);
  Plane<float> result(size.height + detail::ceil_div(padded - size.width, size.width), size.width);
  Plane<int> places(3, padded);
  kernels::dispatch([=, in = grey_.data(), out = result.data(), width = static_cast<int>(grey_.cols()),
                     height = static_cast<int>(grey_.rows()), corners = &places(0, 0), rights = &places(1, 0),
                     downs = &places(2, 0)](auto isa) LINEAMENT_KERNEL {
    constexpr int lanes = decltype(isa)::template lanes<float>;
    const int below = height > 1 ? width : 0;
    for (Index y = 0; y < size.height; ++y) {
      kernels::whole_vectors(
          0, kernels::unhoisted(padded) & -16, [=, row = static_cast<float>(y)](Index x) LINEAMENT_KERNEL {
            const auto place = [=](Line line, int count) LINEAMENT_KERNEL {
              const float exact =
                  line.start + line.per_y * row + line.per_x * static_cast<float>(static_cast<int>(x));
              const float raised = one * exact + 0.5F;  // so that truncation rounds
              return std::max(std::min(static_cast<int>(raised), one * (count - 1) - 1), 0);
            };
            const int across = place(u, width);
            const int down = place(v, height);
            corners[x] = down / one * width + across / one;
            rights[x] = across % one;
            downs[x] = down % one;
          });
      for (Index x = 0; x < padded; x += lanes) {
        interpolate(in, below, corners + x, rights + x, downs + x, out + y * size.width + x,
                    std::make_index_sequence<std::size_t{lanes}>{});
      }
    }
  });
  Plane<float> exact(size.height, size.width);
  std::copy_n(result.data(), exact.size(), exact.data());
  return exact;
}
#endif

}  // namespace lineament
