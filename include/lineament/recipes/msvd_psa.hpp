// MSVD-PSA: block singular values, under the Bayesian matcher.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/features/block_svd.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/image/standardise.hpp>
#include <lineament/match/bayesian.hpp>

namespace lineament {

struct MsvdPsa {
  static constexpr std::string_view name = "msvd-psa";

  Resize resize{};
  BlockSvd svd{};
  Bayesian psa{};

  [[nodiscard]] auto pipeline() const { return lineament::pipeline(resize, Standardise{}, svd, psa); }
};

}  // namespace lineament
