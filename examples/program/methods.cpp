// The built-in methods, compiled once for the program, the tests and the benchmarks.
#define LINEAMENT_METHODS_LINKAGE
#include <lineament/recipes/any_recogniser.hpp>
