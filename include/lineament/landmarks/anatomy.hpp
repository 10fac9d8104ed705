// Which point is which, in the three layouts. Left and right are as seen in the image.
//   5 points: the outer and inner corners of the left eye, the inner and outer of the right, the nose's base.
//   68 points: as iBUG 300-W numbers them, from 0.
//   77 points: those, then pairs from left to right for the wings of the nose, the cheeks, the upper forehead
//     and the temples, and the top of the forehead.
#pragma once

#include <array>
#include <cstddef>

#include <lineament/image/geometry.hpp>

namespace lineament {

/// Landmarks cannot be found in an image or box with a shorter side than this.
inline constexpr Index least_located_side = 16;

/// The five points that every layout has.
struct Anatomy {
  Point left_outer;   ///< The outer corner of the left eye.
  Point left_inner;   ///< Its inner corner.
  Point right_inner;  ///< The inner corner of the right eye.
  Point right_outer;  ///< Its outer corner.
  Point nose;         ///< The base of the nose.

  static constexpr std::size_t dense_points = 77;  ///< In the largest layout.

  /// The number of the same point on the other side of the face, among 68 or 77.
  static constexpr Index twin(Index point) {
    constexpr std::array<Index, dense_points> twins{
        16, 15, 14, 13, 12, 11, 10, 9,  8,  7,  6,  5,  4,  3,  2,  1,  0,  26, 25, 24,
        23, 22, 21, 20, 19, 18, 17, 27, 28, 29, 30, 35, 34, 33, 32, 31, 45, 44, 43, 42,
        47, 46, 39, 38, 37, 36, 41, 40, 54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55,
        64, 63, 62, 61, 60, 67, 66, 65, 69, 68, 71, 70, 73, 72, 75, 74, 76};
    return detail::at(twins, point);
  }

  /// Throws `InputError` unless there are 5, 68 or 77 points.
  static Anatomy of(const Shape& points) {
    detail::require(points.size() == 5 || points.size() == 68 || points.size() == dense_points,
                    "expected 5, 68 or 77 points on a face, got ", points.size());
    if (points.size() == 5) return {points[0], points[1], points[2], points[3], points[4]};
    return {points[36], points[39], points[42], points[45], points[33]};
  }

  /// Midway between its corners.
  [[nodiscard]] Point left_eye() const { return 0.5 * (left_outer + left_inner); }
  /// Likewise.
  [[nodiscard]] Point right_eye() const { return 0.5 * (right_inner + right_outer); }

  /// Takes (-1/2, 0) to the left eye and (1/2, 0) to the right.
  [[nodiscard]] Similarity eyes() const {
    return {0.5 * (left_eye() + right_eye()), right_eye() - left_eye()};
  }

  /// The box that the built-in detector aims for, from the brow to the chin: 2.4 eye distances a side.
  [[nodiscard]] Similarity pose() const { return pose_at(eyes()); }
  /// That box, for these `eyes`.
  static Similarity pose_at(const Similarity& eyes) { return eyes * Similarity::of({0, 0.45}, 2.4); }
};

}  // namespace lineament
