// Fits a skin model to colours.
#pragma once

#include <span>

#include <lineament/skin/model.hpp>

namespace lineament {

struct SkinColours {
  GaussianMixture mixture{};

  [[nodiscard]] SkinModel fit(std::span<const Rgb> skin, std::span<const Rgb> other,
                              const Execution& policy = {}) const {
    return {mixture.fit(to_cmyk(skin), policy), mixture.fit(to_cmyk(other), policy)};
  }
};

}  // namespace lineament
