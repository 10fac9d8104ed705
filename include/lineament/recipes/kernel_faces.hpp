// Kernel PCA and kernel LDA on pixels.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/subspace/kernelised.hpp>

namespace lineament {

/// The method `kpca`.
struct Kpca {
  static constexpr std::string_view name = "kpca";

  Resize resize{};
  KernelPca<RbfKernel, Precision::eight_bit> pca{.linear = {.components = 100}};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, pca, NearestNeighbour<Euclidean>{});
  }
};

/// The method `klda`.
struct Klda {
  static constexpr std::string_view name = "klda";

  Resize resize{};
  KernelLda<RbfKernel, Precision::eight_bit> lda{.linear = {.shrinkage = 0.01}};

  [[nodiscard]] auto pipeline() const { return lineament::pipeline(resize, lda, NearestNeighbour<Cosine>{}); }
};

}  // namespace lineament
