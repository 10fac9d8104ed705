// From a loose portrait to a descriptor of each region of the face, on both sides.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <lineament/face/align.hpp>
#include <lineament/features/gabor_cells.hpp>
#include <lineament/features/gradient_cells.hpp>
#include <lineament/landmarks/built_in.hpp>

namespace lineament {

/// Column 2r is the left side of region r. The next is its right side, mirrored so that the two compare.
struct FaceRegions {
  Matrix<float> descriptors;  ///< A column for each side of each region.

  /// For each column, from 0 to 1: how much of it the photo shows.
  Vector<float> visible;

  /// From -1 to 1. Above 0 the nose points right, and the left side is the nearer.
  float yaw = 0;
};

/// Finds the landmarks in a portrait, and describes the regions round them.
class RegionDescriber {
 public:
  /// A region lies halfway between two landmarks of the left side or the midline.
  static constexpr std::array<std::array<Index, 2>, 36> regions{
      {{36, 36}, {39, 39}, {37, 38}, {40, 41}, {17, 17}, {19, 19}, {21, 21}, {18, 37}, {20, 38},
       {21, 22}, {27, 27}, {28, 29}, {30, 30}, {33, 33}, {31, 31}, {68, 68}, {39, 68}, {41, 70},
       {70, 70}, {68, 48}, {48, 48}, {49, 49}, {51, 51}, {57, 57}, {59, 59}, {57, 8},  {48, 4},
       {1, 1},   {3, 3},   {5, 5},   {6, 6},   {7, 7},   {8, 8},   {72, 72}, {74, 74}, {76, 76}}};

  RegionDescriber() : mirror_(gradients_.mirror()) {
    for (const Index i : gabor_.mirror()) mirror_.push_back(gradients_.length() + i);
    const Shape& mean = dense_landmarks().mean();
    reference_ = inner(Anatomy::of(mean).eyes().inverse()(mean));
  }

  /// Of one descriptor.
  [[nodiscard]] Index length() const { return std::ssize(mirror_); }

  [[nodiscard]] FaceRegions describe(const ImageView& portrait) const {
    const VisiblePart part(portrait);
    const Similarity start = Anatomy::pose_at(Framing::loose().eyes_in(portrait.size()));
    const GradientsAtPoints::Source face = GradientsAtPoints::cut(part.filled(), start);
    const Shape points = dense_landmarks().locate(face, start);
    const Similarity pose = Similarity::between(reference_, inner(points));
    const Shape upright = pose.inverse()(points);
    const Shape centres = centres_of(upright);

    const View view = view_of(face.fine, pose, centres);
    const Matrix<float> edges = gradients_.describe(view.grey, view.centres);
    const Matrix<float> waves = gabor_.describe(view.grey, view.centres);
    FaceRegions result{Matrix<float>(length(), edges.cols()), Vector<float>(edges.cols()), yaw_of(upright)};
    Vector<float> joined(length());
    for (Index j = 0; j < edges.cols(); ++j) {
      float* const column = &result.descriptors(0, j);
      float* const plain = j % 2 == 0 ? column : joined.data();
      std::copy_n(&waves(0, j), waves.rows(), std::copy_n(&edges(0, j), edges.rows(), plain));
      if (j % 2 == 1) std::ranges::transform(mirror_, column, [plain](Index i) { return plain[i]; });
      result.visible[j] = share_shown(part, pose * Similarity{detail::at(centres, j)});
    }
    return result;
  }

 private:
  /// The brows, nose, eyes and mouth.
  static Shape inner(const Shape& points) { return {points.begin() + 17, points.begin() + 60}; }

  static Shape centres_of(const Shape& points) {
    Shape centres;
    const auto between = [&](Index a, Index b) {
      return 0.5 * (detail::at(points, a) + detail::at(points, b));
    };
    for (const auto [a, b] : regions) {
      centres.push_back(between(a, b));
      centres.push_back(between(Anatomy::twin(a), Anatomy::twin(b)));
    }
    return centres;
  }

  /// The nose's offset from the middle of the cheeks.
  static float yaw_of(const Shape& points) {
    const double half_width = std::max((points[14].x - points[2].x) / 2, 0.1);
    return static_cast<float>(std::clamp((points[30].x - points[2].x) / half_width - 1, -1.0, 1.0));
  }

  struct View {
    Plane<float> grey;
    Shape centres;
  };

  /// Upright, with the eyes 40 pixels apart and a gamma of 1/4, and just large enough for the cells.
  static View view_of(const Cutout& face, const Similarity& pose, const Shape& centres) {
    constexpr double eye_distance = 40;
    constexpr double room = 9 + GaborCells::margin;
    const auto [left, right] = std::ranges::minmax(centres, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(centres, {}, &Point::y);
    const auto side = [](double span) {
      return 2 * std::lround(std::fmin(span, 4) * eye_distance / 2 + room);
    };
    const Size size{side(right.x - left.x), side(bottom.y - top.y)};
    const Similarity place =
        Similarity::of({(left.x + right.x) / 2, (top.y + bottom.y) / 2}, 1 / eye_distance);
    return {Gamma{2}.filter(face.view(pose * place, size)),
            (Similarity{centre_of(size)} * place.inverse())(centres)};
  }

  /// Of 3x3 places over the region.
  static float share_shown(const VisiblePart& part, const Similarity& region) {
    constexpr std::array offsets{-0.16, 0.0, 0.16};
    int shown = 0;
    for (const double y : offsets) {
      for (const double x : offsets) shown += int{part.holds(region(Point{x, y}))};
    }
    return static_cast<float>(shown) / 9;
  }

  GradientCells gradients_;
  GaborCells gabor_;
  std::vector<Index> mirror_;
  Shape reference_;  // the mean inner points, in eye distances
};

}  // namespace lineament
