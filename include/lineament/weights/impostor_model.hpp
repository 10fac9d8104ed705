// Made by examples/trainers/impostor_model.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg and
// Learned-Miller 2007), Caltech Faces (Weber 1999), ORL (Samaria and Harter 1994) and Yale (Belhumeur,
// Hespanha and Kriegman 1997).
#pragma once

#include <array>

#include <lineament/calibration/impostor_model.hpp>

namespace lineament::weights {

// clang-format off
inline constexpr ImpostorModel impostor_model{{-0.161037, 0.301469, -0.0187197, 0.417234, 0.545891, -0.0980626, 0.474421, 0.0438507}};
// clang-format on

}  // namespace lineament::weights
