// MSVD-PSA: block singular values, under the Bayesian matcher.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/features/block_svd.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/image/standardise.hpp>
#include <lineament/match/bayesian.hpp>

namespace lineament {

/// The method `msvd-psa`.
struct MsvdPsa {
  static constexpr std::string_view name = "msvd-psa";

  Resize resize{};
  BlockSvd svd{};
  Bayesian psa{};

  [[nodiscard]] auto pipeline() const { return lineament::pipeline(resize, Standardise{}, svd, psa); }
};

namespace paper {

/// The system as it is published: the plain singular values of 121 blocks, and the posterior.
struct MsvdPsa {
  static constexpr std::string_view name = "paper-msvd-psa";

  Resize resize{};
  BlockSvd svd{.blocks = {6}, .square_root = false};
  Bayesian psa{.score = BayesianScore::posterior};

  [[nodiscard]] auto pipeline() const { return lineament::pipeline(resize, svd, psa); }
};

}  // namespace paper

}  // namespace lineament
