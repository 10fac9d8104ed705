// 2DPCA on pixels, and on a face's two orthogonal matrices (TOM).
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/features/orthogonal_factors.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/match/either_sign.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/subspace/two_d_pca.hpp>
#include <lineament/superres/baselines.hpp>

namespace lineament {

/// The method `2dpca`.
struct TwoDPcaFaces {
  static constexpr std::string_view name = "2dpca";

  Resize resize{};
  TwoDPca pca{};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, pca, NearestNeighbour<SummedEuclidean>{});
  }
};

/// Also recognises small, blurred and inverted probes.
struct TomTwoDPca {
  static constexpr std::string_view name = "tom-2dpca";

  decltype(baselines::etf()) restorer = baselines::etf();
  Resize resize{};
  Smooth smooth{1.5};
  OrthogonalFactors factors{};
  TwoDPca pca{};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(restorer, resize, smooth, factors, pca,
                               EitherSign{NearestNeighbour<SummedEuclidean>{}});
  }
};

namespace paper {

/// The system as it is published: 2DPCA of the whole orthogonal matrix U, and the Euclidean distance.
struct TomTwoDPca {
  static constexpr std::string_view name = "paper-tom-2dpca";

  Resize resize{};
  OrthogonalFactors factors{.rank = 64, .left_factor_only = true};
  TwoDPca pca{8};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, factors, pca, NearestNeighbour<Euclidean>{});
  }
};

}  // namespace paper

}  // namespace lineament
