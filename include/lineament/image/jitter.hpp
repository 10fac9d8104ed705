// Another plausible view of the same face: moved, turned, zoomed, mirrored or blurred a little.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <lineament/image/degrade.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/kernels/transpose.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament {

/// Lengths are shares of the image's width. Sampling is bilinear, and the edge pixels run on outwards.
struct Jitter {
  double right = 0;     ///< A move to the right.
  double down = 0;      ///< A move downwards.
  double zoom = 1;      ///< Above 1, it enlarges.
  bool mirror = false;  ///< Exchanges left and right.
  double blur = 0;      ///< The sigma of a Gaussian.

  /// Moves the middle to the right and leaves the sides, as when a head turns.
  double turn = 0;

  /// Also makes it `randomly_degraded`, in a way that the image itself seeds.
  bool degrade = false;

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(const Plane<Scalar>& image) const {
    require_image_size({image.cols(), image.rows()});
    detail::require(
        std::abs(right) <= 1 && std::abs(down) <= 1 && std::abs(turn) <= 0.25 && zoom >= 0.1 && zoom <= 10,
        "expected a move of at most the width, a turn of at most 0.25 and a zoom from 0.1 to 10, got ", right,
        ", ", down, ", ", turn, " and ", zoom);
    const auto width = static_cast<double>(image.cols());
    const Plane<Scalar> columns = kernels::transposed(resample_rows(image, down * width, zoom, 0));
    Plane<Scalar> moved = Smooth{blur * width}.filter(
        kernels::transposed(resample_rows(columns, right * width, mirror ? -zoom : zoom, turn * width)));
    if (!degrade) return moved;
    Random random(detail::checksum(std::as_bytes(std::span(moved.data(), detail::to_size(moved.size())))));
    return randomly_degraded(moved, random);
  }

 private:
  template <class Scalar>
  static Plane<Scalar> resample_rows(const Plane<Scalar>& image, double move, double scale, double bulge) {
    Plane<Scalar> result(image.rows(), image.cols());
    kernels::dispatch([=, in = image.data(), out = result.data(), last = image.rows() - 1,
                       width = image.cols()]() LINEAMENT_KERNEL {
      const double middle = static_cast<double>(last) / 2;
      for (Index y = 0; y <= last; ++y) {
        const double offset = static_cast<double>(y) - middle;
        const double inwards = 1 - offset * offset / std::max(middle * middle, 1.0);
        const double source = std::clamp(middle + (offset - move - bulge * inwards) / scale, 0.0, 2 * middle);
        const auto row = static_cast<Index>(source);
        kernels::vector_loop(
            width, [share = static_cast<Scalar>(source - static_cast<double>(row)), above = in + row * width,
                    below = in + std::min(row + 1, last) * width, to = out + y * width](Index x)
                       LINEAMENT_KERNEL { to[x] = above[x] + share * (below[x] - above[x]); });
      }
    });
    return result;
  }
};

/// The image itself, then views moved a little each way and zoomed, and each of them also mirrored.
inline std::vector<Jitter> jitters() {
  constexpr double step = 0.04;
  constexpr double zoom = 0.05;
  std::vector<Jitter> all;
  for (Jitter view : {Jitter{},
                      {step, step, 1 - zoom},
                      {-step, step, 1 + zoom},
                      {step, -step, 1 + zoom},
                      {-step, -step, 1 - zoom},
                      {step, 0},
                      {0, step},
                      {-step, 0},
                      {0, -step}}) {
    all.push_back(view);
    view.mirror = true;
    all.push_back(view);
  }
  return all;
}

}  // namespace lineament
