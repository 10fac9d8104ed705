// Fits a skin model to colours.
#pragma once

#include <span>

#include <lineament/skin/model.hpp>

namespace lineament {

/// Fits a `SkinModel`.
struct SkinColours {
  GaussianMixture mixture{};  ///< For each of the two kinds of colour.

  [[nodiscard]] SkinModel fit(std::span<const Rgb> skin, std::span<const Rgb> other,
                              const Execution& policy = {}) const {
    return {mixture.fit(to_cmyk(skin), policy), mixture.fit(to_cmyk(other), policy)};
  }
};

}  // namespace lineament
