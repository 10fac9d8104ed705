// Made by examples/trainers/impostor_model.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg and
// Learned-Miller 2007), Caltech Faces (Weber 1999), ORL (Samaria and Harter 1994) and Yale (Belhumeur,
// Hespanha and Kriegman 1997).
#pragma once

#include <array>

#include <lineament/calibration/impostor_model.hpp>

namespace lineament::weights {

// clang-format off
inline constexpr ImpostorModel impostor_model{
    .centre = {-0.183971, 0.375649, 0.0741395, 0.367339, -0.137361, -0.0455967, 0.312312},
    .spread = {0.0240114, 0.027695, 0.151372, -0.00982547}};
// clang-format on

}  // namespace lineament::weights
