// Eigenfaces (Turk and Pentland 1991): the nearest neighbour among principal components.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/subspace/pca.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// The method `eigenfaces`.
struct Eigenfaces {
  static constexpr std::string_view name = "eigenfaces";

  Resize resize{};
  Pca pca{};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, Quantised{pca}, NearestNeighbour<Euclidean>{});
  }
};

namespace paper {

/// The system as it is published: Gaussian denoising, exact PCA, and the nearest neighbour.
struct Eigenfaces {
  static constexpr std::string_view name = "paper-eigenfaces";

  Resize resize{};
  Smooth smooth{};
  Pca pca{};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, smooth, pca, NearestNeighbour<Euclidean>{});
  }
};

}  // namespace paper

}  // namespace lineament
