// The library is header-only unless LINEAMENT_COMPILED is defined, as the target lineament::compiled does.
// Code that does not depend on a user's types is then compiled once, in the one file that defines
// LINEAMENT_SOURCE.
//   LINEAMENT_FUNCTION       marks the declaration of a function that is compiled there
//   LINEAMENT_DEFINITIONS    is 1 in a file that needs the bodies of such functions
//   LINEAMENT_INSTANCE(...)  names an instance of a template that is compiled there
#pragma once

#if !defined(LINEAMENT_COMPILED)
#define LINEAMENT_FUNCTION inline
#define LINEAMENT_DEFINITIONS 1
#define LINEAMENT_INSTANCE(...) static_assert(true)
#elif defined(LINEAMENT_SOURCE)
#define LINEAMENT_FUNCTION
#define LINEAMENT_DEFINITIONS 1
#define LINEAMENT_INSTANCE(...) template __VA_ARGS__
#else
#define LINEAMENT_FUNCTION
#define LINEAMENT_DEFINITIONS 0
#define LINEAMENT_INSTANCE(...) extern template __VA_ARGS__
#endif
