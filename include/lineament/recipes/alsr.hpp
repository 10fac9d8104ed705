// ALSR: a small face is restored by maps learned for clusters of like patches, and then recognised.
#pragma once

#include <algorithm>
#include <string_view>

#include <lineament/cluster/kmeans.hpp>
#include <lineament/face/train.hpp>
#include <lineament/image/augment.hpp>
#include <lineament/image/lighting.hpp>
#include <lineament/match/nearest_and_mean.hpp>
#include <lineament/regress/clustered.hpp>
#include <lineament/regress/cross_validated.hpp>
#include <lineament/regress/patchwise.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/regress/stacked.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/pca.hpp>
#include <lineament/subspace/quantised.hpp>
#include <lineament/superres/super_resolution.hpp>

namespace lineament {

/// The method `alsr`.
struct Alsr {
  static constexpr std::string_view name = "alsr";

  Camera camera{};    ///< What the small faces are like.
  Size high{48, 64};  ///< The size of a restored face.

  /// One map of the whole face, and then a correction for each cluster of each window.
  CrossValidated<Ridge> whole{.candidates = {{0.01}, {0.001}, {0.003}, {0.03}, {0.1}}, .outputs = 32};
  KMeans clusterer{.clusters = 16, .iterations = 10};
  Ridge correction{0.2};

  /// The recogniser attends only to the coarse shapes, which a restored face has right.
  Resize resize{24, 32};
  Augment augment = Augment::coarse();
  Smooth smooth{1.5};
  Lda lda{.shrinkage = 0.8, .evenness = 0.3};

  /// The super-resolution alone.
  [[nodiscard]] auto restorer() const {
    const Index side = std::max<Index>(std::min(camera.size.width, camera.size.height) / 2, 1);
    const Patchwise corrections{Clustered{clusterer, Quantised{correction}, /*by_shape=*/true},
                                Windows{camera.size, high, side, (side + 1) / 2}};
    return SuperResolution{Stacked{Quantised{whole}, corrections}, camera, high};
  }

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(restorer(), resize, augment, Gamma{}, smooth, Quantised{lda},
                               NearestAndMean{});
  }
};

namespace paper {

/// The system as it is published: a least-squares map for each cluster of whole faces, from evenly spaced
/// centres, and then PCA and the nearest neighbour.
struct Alsr {
  static constexpr std::string_view name = "paper-alsr";

  Camera camera{};    ///< What the small faces are like.
  Size high{48, 64};  ///< The size of a restored face.
  KMeans clusterer{.clusters = 4, .start = KMeansStart::even};
  Pca pca{};

  /// The super-resolution alone. It learns from the faces as they are, with no further views.
  [[nodiscard]] auto restorer() const {
    return SuperResolution<Clustered<KMeans, LeastSquares>>{
        {clusterer, LeastSquares{}}, camera, high, {Jitter{}}};
  }

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(restorer(), Resize{high.width, high.height}, pca,
                               NearestNeighbour<Euclidean>{});
  }
};

}  // namespace paper

}  // namespace lineament
