// Made by examples/trainers/impostor_model.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg and
// Learned-Miller 2007), Caltech Faces (Weber 1999), ORL (Samaria and Harter 1994) and Yale (Belhumeur,
// Hespanha and Kriegman 1997).
#pragma once

#include <array>

#include <lineament/calibration/impostor_model.hpp>

namespace lineament::weights {

// clang-format off
inline constexpr ImpostorModel impostor_model{{-0.137522, 0.355262, 0.691892, -0.0389861, 0.220759, 1.50469, -0.0904303, 0.423548, 0.0505355}};
// clang-format on

}  // namespace lineament::weights
