// Fits a landmark locator to marked faces.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <lineament/landmarks/locator.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// A face to learn from. The box is as a detector would give it.
struct MarkedFace {
  Image image;   ///< The photo.
  Box box;       ///< Round the face.
  Shape points;  ///< In the image's pixels.
};

/// Fits a `LandmarkLocator`, with one regressor for each stage.
template <Regressor Regress = Quantised<Ridge>, class Features = ChannelsAtPoints>
struct LandmarkCascade {
  Regress regressor{};  ///< From the features to the moves of the points.
  Index stages = 4;     ///< How many there are.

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

}  // namespace lineament
