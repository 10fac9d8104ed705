// The one place that includes Eigen.
#pragma once

#include <lineament/core/compiler.hpp>

// g++ 12 reports false uses of uninitialised values in Eigen's AVX-512 code.
LINEAMENT_PRAGMA(GCC diagnostic push)
#if defined(LINEAMENT_GCC)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <Eigen/Core>
#include <Eigen/Eigenvalues>
LINEAMENT_PRAGMA(GCC diagnostic pop)

static_assert(EIGEN_VERSION_AT_LEAST(3, 4, 0), "lineament needs Eigen 3.4 or later");
