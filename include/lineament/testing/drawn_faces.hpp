// Synthetic faces, drawn from a seed. They exercise the code; they say nothing about accuracy on real faces.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/face/faces.hpp>
#include <lineament/image/geometry.hpp>
#include <lineament/image/grey.hpp>

namespace lineament::testing {
namespace drawing {

/// An ellipse of one tone. The head spans about -1 to 1 each way, with y downwards.
struct Patch {
  double x;
  double y;
  double half_width;
  double half_height;
  double tone;
  double softness = 0.08;  // the width of its edge, as a share of its size
};

/// The person's build comes from `who`, and their expression from `shot`. Later patches cover earlier ones.
inline std::vector<Patch> features(Random who, Random& shot) {
  const double skin = who.uniform(0.35, 0.8);
  const double hair = who.uniform(0.05, 0.6);
  const double width = who.uniform(0.62, 0.85);
  const double eye_x = who.uniform(0.24, 0.38);
  const double eye_y = who.uniform(-0.2, -0.02);
  const double eye_size = who.uniform(0.09, 0.15);
  const double mouth_y = who.uniform(0.45, 0.62);
  std::vector<Patch> patches{
      {0, -0.2, width + who.uniform(0.03, 0.2), who.uniform(0.7, 0.95), hair},
      {0, 0.1, width, who.uniform(0.78, 0.92), skin},
      {who.uniform(-0.3, 0.3), -0.8, who.uniform(0.3, 0.7), who.uniform(0.1, 0.4), hair},
      {0, 0.72, width * 0.65, 0.3, skin * who.uniform(0.55, 1), 0.4},
      {0, eye_y + who.uniform(0.28, 0.4), who.uniform(0.08, 0.18), who.uniform(0.05, 0.14), skin * 0.7, 0.5},
      {0, mouth_y, who.uniform(0.16, 0.3) * shot.uniform(0.9, 1.15), shot.uniform(0.03, 0.08), skin * 0.45,
       0.3}};
  for (int mark = 0; mark < 6; ++mark) {
    patches.push_back({who.uniform(-0.55, 0.55), who.uniform(-0.5, 0.6), who.uniform(0.06, 0.16),
                       who.uniform(0.06, 0.16), skin * who.uniform(0.7, 1.2), 0.9});
  }
  const double brow_y = eye_y - who.uniform(0.11, 0.2) - shot.uniform(0, 0.02);
  const double brow_height = who.uniform(0.02, 0.05);
  const double gaze = shot.uniform(-0.02, 0.02);
  for (const double x : {-eye_x, eye_x}) {
    patches.push_back({x, brow_y, eye_size * 1.4, brow_height, hair * 0.6, 0.4});
    patches.push_back({x, eye_y, eye_size, eye_size * 0.45, 0.9, 0.3});
    patches.push_back({x + gaze, eye_y, eye_size * 0.42, eye_size * 0.38, 0.1, 0.3});
  }
  return patches;
}

inline double tone_at(const std::vector<Patch>& patches, double x, double y, double tone) {
  for (const Patch& patch : patches) {
    if (std::abs(y - patch.y) >= patch.half_height || std::abs(x - patch.x) >= patch.half_width) continue;
    const double u = (x - patch.x) / patch.half_width;
    const double v = (y - patch.y) / patch.half_height;
    tone += (patch.tone - tone) * std::clamp((1 - std::sqrt(u * u + v * v)) / patch.softness, 0.0, 1.0);
  }
  return tone;
}

/// A grid of values, stretched over -1 to 1 each way and read between its points.
inline double grain_at(const Matrix<double>& grid, double x, double y) {
  const auto last = static_cast<double>(grid.rows() - 2);
  const double u = std::clamp((x + 1) / 2, 0.0, 1.0) * last;
  const double v = std::clamp((y + 1) / 2, 0.0, 1.0) * last;
  const auto i = static_cast<Index>(u);
  const auto j = static_cast<Index>(v);
  const auto across = [&](Index row) {
    return grid(i, row) + (u - static_cast<double>(i)) * (grid(i + 1, row) - grid(i, row));
  };
  return across(j) + (v - static_cast<double>(j)) * (across(j + 1) - across(j));
}

/// Everything that one photo of one person depends on. Members are drawn in this order.
struct Sitting {
  std::uint64_t identity;
  Random shot;
  std::vector<Patch> patches = features(Random(identity), shot);
  Matrix<double> complexion = 0.07 * Random(~identity).normal<double>(14, 14);
  double zoom = shot.uniform(0.98, 1.02);
  double tilt = shot.uniform(-0.03, 0.03);
  Point shift{shot.uniform(-0.025, 0.025), shot.uniform(-0.025, 0.025)};
  double exposure = shot.uniform(0.95, 1.05);
  double side_light = shot.uniform(-0.08, 0.08);
  double background = shot.uniform(0.2, 0.26);

  static Sitting of(Index person, Index photo, std::uint64_t seed) {
    const std::uint64_t identity = Random(Random(seed).bits() + detail::to_size(person)).bits();
    return {identity, Random(Random(identity + 1 + detail::to_size(photo)).bits())};
  }

  /// From the picture, which spans -1 to 1 each way, to the head.
  [[nodiscard]] Similarity to_head() const { return {shift, {zoom, -zoom * tilt}}; }
};

}  // namespace drawing

/// One photo of one person. Photos differ in position, tilt, light, expression and noise.
inline Image draw_face(Index person, Index photo, Size size = {92, 112}, std::uint64_t seed = 0) {
  require_image_size(size);
  auto sitting = drawing::Sitting::of(person, photo, seed);
  Plane<double> grey(size.height, size.width);
  for (Index row = 0; row < size.height; ++row) {
    for (Index column = 0; column < size.width; ++column) {
      const double x = (2 * static_cast<double>(column) + 1) / static_cast<double>(size.width) - 1;
      const double y = (2 * static_cast<double>(row) + 1) / static_cast<double>(size.height) - 1;
      const Point head = sitting.to_head()(Point{x, y});
      const double tone = drawing::tone_at(sitting.patches, head.x, head.y, sitting.background) *
                          (1 + drawing::grain_at(sitting.complexion, head.x, head.y));
      grey(row, column) =
          tone * (sitting.exposure + sitting.side_light * x) + sitting.shot.uniform(-0.008, 0.008);
    }
  }
  return to_image(grey);
}

/// The 68 points of that photo, as iBUG 300-W numbers them.
inline Shape draw_points(Index person, Index photo, Size size = {92, 112}, std::uint64_t seed = 0) {
  const auto sitting = drawing::Sitting::of(person, photo, seed);
  Shape points;
  // Along the edge of a patch, between two angles in half turns. 1 is its left end, and 1.5 its top.
  const auto along = [&](std::size_t number, int count, double from, double to, double reach = 1) {
    const drawing::Patch& patch = sitting.patches[number];
    for (int i = 0; i < count; ++i) {
      const double angle = std::numbers::pi * (from + (to - from) * i / std::max(count - 1, 1));
      const auto [x, y] =
          sitting.to_head().inverse()(Point{patch.x + reach * patch.half_width * std::cos(angle),
                                            patch.y + reach * patch.half_height * std::sin(angle)});
      points.push_back({(x + 1) * centre_of(size).x, (y + 1) * centre_of(size).y});
    }
  };
  enum : std::size_t {
    head = 1,
    nose = 4,
    mouth = 5,
    left_brow = 12,
    left_eye = 13,
    right_brow = 15,
    right_eye = 16
  };
  along(head, 17, 1, 0);
  for (const auto brow : {left_brow, right_brow}) along(brow, 5, 1, 2);
  for (const double reach : {3, 2, 1, 0}) along(nose, 1, 1.5, 1.5, reach);
  along(nose, 5, 1, 0);
  for (const auto eye : {left_eye, right_eye}) along(eye, 6, 1, 3 - 2.0 / 6);
  along(mouth, 12, 1, 3 - 2.0 / 12);
  along(mouth, 8, 1, 3 - 2.0 / 8, 0.5);
  return points;
}

/// A set of them. Person n is called "synthetic-n".
struct DrawnFaces {
  Index people = 20;
  Index photos = 5;        ///< Of each person.
  Index first_person = 0;  ///< The number of the first.
  Index first_photo = 0;   ///< The number of each person's first photo.
  Size size{92, 112};      ///< Of each image.
  std::uint64_t seed = 0;

  /// The faces, with their names.
  [[nodiscard]] Faces draw() const {
    Faces faces;
    for (Index person = first_person; person < first_person + people; ++person) {
      for (Index photo = first_photo; photo < first_photo + photos; ++photo) {
        faces.samples.push_back(draw_face(person, photo, size, seed));
        faces.people.push_back("synthetic-" + std::to_string(person));
      }
    }
    return faces;
  }
};

}  // namespace lineament::testing
