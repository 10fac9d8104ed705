// Everything that needs only Eigen, apart from the opt-in recipes/any_recogniser.hpp and testing/.
#pragma once

#include <lineament/cluster/kmeans.hpp>
#include <lineament/core/threads.hpp>
#include <lineament/image/orientation.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/recipes/eigenfaces.hpp>
#include <lineament/recipes/fisherfaces.hpp>
#include <lineament/recipes/lbph.hpp>
#include <lineament/regress/ridge.hpp>
