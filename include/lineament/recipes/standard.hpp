// The default recogniser: the shipped face embedding, and for a gallery of crops also a `CropEnsemble`.
#pragma once

#include <lineament/core/linkage.hpp>
#include <lineament/recipes/standard_recipe.hpp>

// lineament::compiled holds this for `float`. For `double`, include it yourself, as lineament.hpp does.
#if LINEAMENT_DEFINITIONS
#include <lineament/recipes/standard_training.hpp>
#endif
