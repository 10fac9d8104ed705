// The library is header-only unless LINEAMENT_COMPILED is defined, as the target lineament::compiled does.
// Code that does not depend on a user's types is then compiled once, in the one file that defines
// LINEAMENT_SOURCE.
//   LINEAMENT_FUNCTION       marks the declaration of a function that is compiled there
//   LINEAMENT_DEFINITIONS    is 1 in a file that needs the bodies of such functions
//   LINEAMENT_INSTANCE(...)  names an instance of a template that is compiled there
//   LINEAMENT_FIT_INSTANCE   names one that is compiled in a second file, so that neither needs much memory
#pragma once

#include <lineament/core/compiler.hpp>

#if !defined(LINEAMENT_COMPILED)
#define LINEAMENT_FUNCTION inline
#define LINEAMENT_DEFINITIONS 1
#define LINEAMENT_INSTANCE(...) static_assert(true)
#define LINEAMENT_FIT_INSTANCE(...) static_assert(true)
#elif defined(LINEAMENT_SOURCE)
#define LINEAMENT_FUNCTION
#define LINEAMENT_DEFINITIONS 1
#define LINEAMENT_INSTANCE(...) template __VA_ARGS__
#else
#define LINEAMENT_FUNCTION
#define LINEAMENT_DEFINITIONS 0
#define LINEAMENT_INSTANCE(...) extern template __VA_ARGS__
#endif

#if defined(LINEAMENT_COMPILED)
#define LINEAMENT_FIT_INSTANCE(...) extern template __VA_ARGS__
#endif
