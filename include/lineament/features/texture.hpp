// A description of a 64x64 face that changes little with the light.
#pragma once

#include <lineament/features/gabor.hpp>
#include <lineament/features/gradients.hpp>
#include <lineament/features/joined.hpp>
#include <lineament/image/lighting.hpp>

namespace lineament {

/// Four unit vectors, with 4,560 values in all.
inline auto face_texture() {
  const Filtered normalised{LocalContrast{},
                            Joined{GradientHistograms{.grids = {{10, 10}}}, GaborMagnitudes{}}};
  return Filtered{Gamma{2}, Joined{GradientHistograms{.grids = {{8, 8}, {4, 4}}}, normalised}};
}

}  // namespace lineament
