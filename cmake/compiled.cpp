// The functions of lineament::compiled. See <lineament/core/linkage.hpp>.
#define LINEAMENT_SOURCE

#include <lineament/lineament.hpp>

#if defined(LINEAMENT_WITH_IO)
#include <lineament/io/read_portraits.hpp>
#endif
