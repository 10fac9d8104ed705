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

}  // namespace lineament
