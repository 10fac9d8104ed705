// Fisherfaces (Belhumeur, Hespanha and Kriegman 1997), with shrinkage in place of their PCA step.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// The method `fisherfaces`.
struct Fisherfaces {
  static constexpr std::string_view name = "fisherfaces";

  Resize resize{};
  Lda lda{};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, Quantised{lda}, NearestNeighbour<Cosine>{});
  }
};

}  // namespace lineament
