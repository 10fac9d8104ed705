// Locates any number of points on a face, by a cascade of regressors (Xiong and De la Torre 2013). Each
// stage sees the face turned upright by the last estimate, and moves the points by what it reads there.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <lineament/core/concepts.hpp>
#include <lineament/core/random.hpp>
#include <lineament/detect/channels.hpp>
#include <lineament/image/cutout.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// A face to learn from. The box is as a detector would give it.
struct MarkedFace {
  Image image;
  Box box;
  Shape points;
};

/// What a locator reads: here the detector's channels, on a grid around each point.
struct ChannelsAtPoints {
  /// The pixels across a face's box in the views that it reads.
  static constexpr double resolution = 40;

  using Source = Cutout;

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

template <class Map, class Features = ChannelsAtPoints>
class LandmarkLocator {
 public:
  /// `mean` is in the coordinates of a pose.
  LandmarkLocator(Shape mean, std::vector<Map> stages) : mean_(std::move(mean)), stages_(std::move(stages)) {
    detail::require(mean_.size() >= 2 && std::isfinite(pose(mean_).scale()),
                    "expected at least 2 different points on a face");
  }

  [[nodiscard]] const Shape& mean() const { return mean_; }

  /// The box and tilt that the points imply.
  [[nodiscard]] Similarity pose(const Shape& points) const { return Similarity::between(mean_, points); }

  [[nodiscard]] Shape locate(const ImageView& image, Box box) const {
    require_image_size(box.size());
    return locate(Features::cut(image, pose_of(box)), pose_of(box));
  }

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

template <Regressor Regress = Quantised<Ridge>, class Features = ChannelsAtPoints>
struct LandmarkCascade {
  Regress regressor{};
  Index stages = 4;

  /// Each face is tried from this many starts, which are off by as much as a detector's boxes are.
  Index starts = 4;
  std::uint64_t seed = 0;

  [[nodiscard]] LandmarkLocator<MapOf<Regress, float>, Features> fit(const std::vector<MarkedFace>& faces,
                                                                     const Execution& policy = {}) const {
    detail::require(!faces.empty() && stages >= 1 && starts >= 1,
                    "expected at least 1 face, stage and start, got ", faces.size(), ", ", stages, " and ",
                    starts);
    const LandmarkLocator<MapOf<Regress, float>, Features> plain(mean_shape(faces), {});
    const Index count = std::ssize(faces) * starts;
    Random random(seed);
    std::vector<Shape> estimates;
    for (Index i = 0; i < count; ++i) {
      const Similarity error = Similarity::of({0.05 * random.normal(), 0.05 * random.normal()},
                                              std::exp(0.1 * random.normal()), 0.1 * random.normal());
      estimates.push_back((pose_of(detail::at(faces, i / starts).box) * error)(plain.mean()));
    }

    std::vector<MapOf<Regress, float>> maps;
    for (Index stage = 0; stage < stages; ++stage) {
      const auto [inputs, targets] = pairs(faces, estimates, plain, stage, policy);
      const Matrix<float> moves =
          maps.emplace_back(regressor.fit(inputs, targets, policy)).predict(inputs, policy);
      for (Index i = 0; i < count; ++i)
        detail::move_points(detail::at(estimates, i), plain.pose(detail::at(estimates, i)), &moves(0, i));
    }
    return {plain.mean(), std::move(maps)};
  }

 private:
  static Shape mean_shape(const std::vector<MarkedFace>& faces) {
    Shape mean(faces.front().points.size());
    for (const MarkedFace& face : faces) {
      detail::require(face.points.size() == mean.size() && std::isfinite(mean_of(face.points).length()),
                      "expected ", mean.size(), " finite points on each face, got ", face.points.size());
      require_image_size(face.box.size());
      const Shape own = pose_of(face.box).inverse()(face.points);
      for (std::size_t i = 0; i < mean.size(); ++i)
        mean[i] = mean[i] + 1 / static_cast<double>(faces.size()) * own[i];
    }
    return mean;
  }

  /// What each estimate sees, and the moves that it still needs.
  template <class Locator>
  [[nodiscard]] std::pair<Matrix<float>, Matrix<float>> pairs(const std::vector<MarkedFace>& faces,
                                                              const std::vector<Shape>& estimates,
                                                              const Locator& plain, Index stage,
                                                              const Execution& policy) const {
    const auto cut = [&](Index face) {
      return Features::cut(detail::at(faces, face).image, pose_of(detail::at(faces, face).box));
    };
    Matrix<float> inputs(Features::read(cut(0), {}, plain.mean(), stage).size(), std::ssize(estimates));
    Matrix<float> targets(2 * std::ssize(plain.mean()), inputs.cols());
    policy.run(std::ssize(faces), [&](Index face) {
      const typename Features::Source source = cut(face);
      for (Index i = face * starts; i < (face + 1) * starts; ++i) {
        const Similarity pose = plain.pose(detail::at(estimates, i));
        const Shape now = pose.inverse()(detail::at(estimates, i));
        const Shape truth = pose.inverse()(detail::at(faces, face).points);
        inputs.col(i) = Features::read(source, pose, now, stage);
        for (Index k = 0; k < std::ssize(now); ++k) {
          const Point move = detail::at(truth, k) - detail::at(now, k);
          targets(2 * k, i) = static_cast<float>(move.x);
          targets(2 * k + 1, i) = static_cast<float>(move.y);
        }
      }
    });
    return {std::move(inputs), std::move(targets)};
  }
};

template <class Regress, class... Options>
LandmarkCascade(Regress, Options...) -> LandmarkCascade<Regress>;

/// What `LandmarkCascade{}` fits.
using Landmarks = LandmarkLocator<QuantisedMap<float>>;

}  // namespace lineament
