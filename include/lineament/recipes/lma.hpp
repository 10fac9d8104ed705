// Local mapping analysis: a self-organising map over patches, then a Laplacian map.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/features/map_codes.hpp>
#include <lineament/image/lighting.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/image/standardise.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/subspace/laplacian.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// The method `lma`.
struct Lma {
  static constexpr std::string_view name = "lma";

  Resize resize{};
  Gamma gamma{};
  Smooth smooth{};
  MapCodes<Som> codes{};
  LaplacianMap laplacian{};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, gamma, Standardise{}, smooth, codes, Quantised{laplacian},
                               NearestNeighbour<Cosine>{});
  }
};

namespace paper {

/// The system as it is published: the whole face's position on the map, and a graph with no labels. The
/// Laplacian map is the linear one, since the paper's cannot place a new face.
struct Lma {
  static constexpr std::string_view name = "paper-lma";

  Resize resize{};
  Smooth smooth{};
  MapCodes<Som> codes{.patches = {.side = 64, .normalise = false},
                      .map = {.grid = {12, 12}, .training = SomTraining::online},
                      .pooling = {.positions_only = true}};
  LaplacianMap laplacian{.use_labels = false};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, smooth, codes, laplacian, NearestNeighbour<Euclidean>{});
  }
};

}  // namespace paper

}  // namespace lineament
