# Settings for lineament's own examples, tests and benchmarks. None of them reaches a user's targets.
if(NOT TARGET lineament::io)
  message(FATAL_ERROR "${lineament_io_hint}")
endif()

option(LINEAMENT_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/warnings.txt lineament_warnings)
add_compile_options(${lineament_warnings} $<$<BOOL:${LINEAMENT_WARNINGS_AS_ERRORS}>:-Werror>)
# These come from the optimiser, whose false alarms vary with the processor that -march=native finds.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-error=array-bounds;-Wno-error=maybe-uninitialized>")

add_library(lineament_methods STATIC EXCLUDE_FROM_ALL examples/program/methods.cpp)
target_link_libraries(lineament_methods PUBLIC lineament::io)
target_compile_definitions(lineament_methods INTERFACE LINEAMENT_METHODS_LINKAGE=extern)
