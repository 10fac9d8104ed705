// What the locator of 77 points reads: gradients around a third of them, from coarse to fine.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <lineament/features/gradient_cells.hpp>
#include <lineament/image/lighting.hpp>
#include <lineament/landmarks/anatomy.hpp>
#include <lineament/landmarks/locator.hpp>
#include <lineament/regress/low_rank.hpp>

namespace lineament {

/// The features of `DenseLandmarks`.
struct GradientsAtPoints {
  /// The pixels across a face's box, for each stage.
  static constexpr std::array resolutions{28.0, 42.0, 56.0, 72.0, 88.0};

  /// The points that are read.
  static constexpr std::array<Index, 31> anchors{1,  15, 3,  13, 5,  11, 7,  9,  8,  17, 26,
                                                 19, 24, 21, 22, 36, 45, 39, 42, 28, 30, 33,
                                                 68, 69, 48, 54, 51, 57, 72, 73, 66};

  static constexpr double shape_weight = 4;  ///< Of the points' own places, beside the gradients.

  /// The coarse stages read a smaller copy, so that they do not alias.
  struct Source {
    Cutout fine;    ///< For the later stages.
    Cutout coarse;  ///< For the first two.
  };

  /// The piece of the image round a face.
  static Source cut(const ImageView& image, const Similarity& pose) {
    Cutout fine = Cutout::around(image, pose, 100);
    Cutout coarse = pose.scale() > 60 ? fine.halved() : fine;
    return {std::move(fine), std::move(coarse)};
  }

  /// The features at the points, which are in the pose's own coordinates.
  static Vector<float> read(const Source& face, const Similarity& pose, const Shape& points, Index stage) {
    detail::require(points.size() == Anatomy::dense_points, "expected ", Anatomy::dense_points,
                    " points on a face, got ", points.size());
    const double resolution = detail::at(resolutions, std::min(stage, std::ssize(resolutions) - 1));
    const Size size{2 * std::lround(0.56 * resolution + 6), 2 * std::lround(0.58 * resolution + 6)};
    const Similarity place = Similarity::of({0, 0.03}, 1 / resolution);
    const Plane<float> view = (resolution < 50 ? face.coarse : face.fine).view(pose * place, size);

    const Similarity into_view = Similarity{centre_of(size)} * place.inverse();
    Shape chosen;
    for (const Index i : anchors) chosen.push_back(into_view(detail::at(points, i)));
    const Matrix<float> cells = GradientCells{{3, 4}}.describe(Gamma{}.filter(view), chosen);
    // With the points' own places, a stage can also pull an unlikely shape back.
    Vector<float> values(cells.size() + 2 * std::ssize(anchors));
    float* next = std::copy_n(cells.data(), cells.size(), values.data());
    for (const Index i : anchors) {
      *next++ = static_cast<float>(shape_weight * detail::at(points, i).x);
      *next++ = static_cast<float>(shape_weight * detail::at(points, i).y);
    }
    return values;
  }
};

/// The type of `dense_landmarks()`.
using DenseLandmarks = LandmarkLocator<LowRankMap<float, QuantisedMap<float>>, GradientsAtPoints>;

}  // namespace lineament
