// Which point is which, in the two usual layouts. Left and right are as seen in the image.
//   5 points: the outer and inner corners of the left eye, the inner and outer of the right, the nose's base.
//   68 points: as iBUG 300-W numbers them, from 0.
#pragma once

#include <array>
#include <cstddef>

#include <lineament/image/geometry.hpp>

namespace lineament {

struct Anatomy {
  Point left_outer;
  Point left_inner;
  Point right_inner;
  Point right_outer;
  Point nose;

  static Anatomy of(const Shape& points) {
    detail::require(points.size() == 5 || points.size() == 68, "expected 5 or 68 points on a face, got ",
                    points.size());
    if (points.size() == 5) return {points[0], points[1], points[2], points[3], points[4]};
    return {points[36], points[39], points[42], points[45], points[33]};
  }

  [[nodiscard]] Point left_eye() const { return 0.5 * (left_outer + left_inner); }
  [[nodiscard]] Point right_eye() const { return 0.5 * (right_inner + right_outer); }

  /// Takes (-1/2, 0) to the left eye and (1/2, 0) to the right.
  [[nodiscard]] Similarity eyes() const {
    return {0.5 * (left_eye() + right_eye()), right_eye() - left_eye()};
  }

  /// The box that the built-in detector aims for, from the brow to the chin: 2.4 eye distances a side.
  [[nodiscard]] Similarity pose() const { return eyes() * Similarity::of({0, 0.45}, 2.4); }
};

}  // namespace lineament
