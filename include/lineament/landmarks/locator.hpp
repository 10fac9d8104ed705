// Locates any number of points on a face, by a cascade of regressors (Xiong and De la Torre 2013). Each
// stage sees the face turned upright by the last estimate, and moves the points by what it reads there.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <lineament/features/channels.hpp>
#include <lineament/image/cutout.hpp>
#include <lineament/regress/linear_map.hpp>

namespace lineament {

/// What a locator reads: here the detector's channels, on a grid around each point.
struct ChannelsAtPoints {
  /// The pixels across a face's box in the views that it reads.
  static constexpr double resolution = 40;

  /// What it keeps of an image.
  using Source = Cutout;

  /// The piece of the image round a face.
  static Source cut(const ImageView& image, const Similarity& pose) {
    return Cutout::around(image, pose, resolution);
  }

  /// The points are in the pose's own coordinates.
  static Vector<float> read(const Source& face, const Similarity& pose, const Shape& points, Index stage) {
    constexpr Index side = 32;  // cells
    constexpr Index grid = 5;
    const Index spacing = stage == 0 ? 3 : 2;
    const Channels channels(face.view(pose * Similarity::of({}, 1 / resolution), {2 * side, 2 * side}));

    Vector<float> values(std::ssize(points) * Channels::varying * grid * grid);
    float* next = values.data();
    for (const Point point : points) {
      const auto first_cell = [&](double place) {
        const double cell =
            place * resolution / 2 + (side - 1 - static_cast<double>(spacing * (grid - 1))) / 2;
        return std::fmin(std::fmax(cell, 0), static_cast<double>(side - 2 - spacing * (grid - 1)));
      };
      const Point first{first_cell(point.x), first_cell(point.y)};
      const auto right = static_cast<float>(first.x - std::floor(first.x));
      const auto down = static_cast<float>(first.y - std::floor(first.y));
      const std::int8_t* corner =
          channels.cells() + static_cast<Index>(first.y) * side + static_cast<Index>(first.x);
      for (Index channel = 0; channel < Channels::varying; ++channel, corner += side * side) {
        for (Index y = 0; y < grid; ++y) {
          for (Index x = 0; x < grid; ++x) {
            const auto cell = [from = corner + spacing * (y * side + x)](Index i) {
              return static_cast<float>(from[i]);
            };
            *next++ = (1 - down) * ((1 - right) * cell(0) + right * cell(1)) +
                      down * ((1 - right) * cell(side) + right * cell(side + 1));
          }
        }
      }
    }
    return values;
  }
};

namespace detail {

/// Each point moved by the next two values, which are in the pose's own coordinates.
inline void move_points(Shape& shape, const Similarity& pose, const float* moves) {
  for (Point& point : shape) {
    point = point +
            Similarity{{}, pose.axis}(Point{static_cast<double>(moves[0]), static_cast<double>(moves[1])});
    moves += 2;
  }
}

}  // namespace detail

/// What `LandmarkCascade` fits.
template <class Map, class Features = ChannelsAtPoints>
class LandmarkLocator {
 public:
  /// `mean` is in the coordinates of a pose.
  LandmarkLocator(Shape mean, std::vector<Map> stages) : mean_(std::move(mean)), stages_(std::move(stages)) {
    detail::require(mean_.size() >= 2 && std::isfinite(pose(mean_).scale()),
                    "expected at least 2 different points on a face");
  }

  /// The shape that it starts from.
  [[nodiscard]] const Shape& mean() const { return mean_; }

  /// The box and tilt that the points imply.
  [[nodiscard]] Similarity pose(const Shape& points) const { return Similarity::between(mean_, points); }

  /// The points of the face in the box, in the image's pixels.
  [[nodiscard]] Shape locate(const ImageView& image, Box box) const {
    require_image_size(box.size());
    return locate(Features::cut(image, pose_of(box)), pose_of(box));
  }

  /// The same, in a piece that is already cut.
  [[nodiscard]] Shape locate(const typename Features::Source& face, const Similarity& start) const {
    Shape points = start(mean_);
    for (Index stage = 0; stage < std::ssize(stages_); ++stage) {
      const Similarity now = pose(points);
      const Matrix<float> moves =
          detail::at(stages_, stage)
              .predict(Matrix<float>(Features::read(face, now, now.inverse()(points), stage)), {});
      kernels::require_samples<float>(moves, 2 * std::ssize(points));
      detail::move_points(points, now, moves.data());
    }
    return points;
  }

  void save(Writer& out) const { out.write(mean_, stages_); }
  static LandmarkLocator load(Reader& in) { return {in.read<Shape>(), in.read<std::vector<Map>>()}; }

 private:
  Shape mean_;
  std::vector<Map> stages_;
};

/// What `LandmarkCascade{}` fits.
using Landmarks = LandmarkLocator<QuantisedMap<float>>;

}  // namespace lineament
