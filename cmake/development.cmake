# Settings for lineament's own examples, tests and benchmarks. None of them reaches a user's targets.
if(NOT TARGET lineament::io)
  message(FATAL_ERROR "${lineament_hint}")
endif()

option(LINEAMENT_UNITY_BUILD "Compile files in groups: quicker from scratch, and slower after a small change" ON)
option(LINEAMENT_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

# The presets ask for C++23. A user who builds only the program needs no more than the headers do.
set(CMAKE_CXX_STANDARD 20 CACHE STRING "The standard of the examples, tests and benchmarks")
if(CMAKE_CXX_STANDARD GREATER 20 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "This preset needs g++ 16. With an older one, add -DCMAKE_CXX_STANDARD=20")
endif()
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/warnings.txt lineament_warnings)
add_compile_options(${lineament_warnings} $<$<BOOL:${LINEAMENT_WARNINGS_AS_ERRORS}>:-Werror>)
# These come from the optimiser, whose false alarms vary with the processor that -march=native finds.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-error=array-bounds;-Wno-error=maybe-uninitialized>")

get_directory_property(lineament_options COMPILE_OPTIONS)
target_compile_options(lineament_compiled PRIVATE ${lineament_options})

# What neither the program nor the tests nor the benchmarks need: trainers and other tools.
add_custom_target(extras)

add_library(lineament_methods STATIC EXCLUDE_FROM_ALL examples/program/methods.cpp)
target_link_libraries(lineament_methods PUBLIC lineament::compiled)
target_compile_definitions(lineament_methods INTERFACE LINEAMENT_METHODS_LINKAGE=extern)

set(lineament_small_core LANES=8 WEIGHT_BYTES=8192 INPUT_BYTES=1024 BIASES=256 PROBES=2 TOP=4)
set(lineament_synthesise ${CMAKE_CURRENT_LIST_DIR}/synthesise.sh ${PROJECT_BINARY_DIR}/synthesis ${lineament_small_core})
add_custom_target(synthesise COMMAND ${lineament_synthesise} USES_TERMINAL)

set(CMAKE_POLICY_VERSION_MINIMUM 3.10)  # Verilator's package asks for a deprecated CMake
find_package(verilator QUIET)
if(verilator_FOUND)
  add_library(lineament_cores STATIC EXCLUDE_FROM_ALL)
  lineament_simulate(lineament_cores LineamentCore)
  if(LINEAMENT_BUILD_TESTS)
    lineament_simulate(lineament_cores Core8 ${lineament_small_core})
    lineament_simulate(lineament_cores Core16 LANES=16 WEIGHT_BYTES=3200 INPUT_BYTES=384 BIASES=50 PROBES=3 TOP=5)
  endif()
  target_compile_definitions(lineament_cores INTERFACE LINEAMENT_SIMULATOR)
else()
  message(STATUS "Verilator was not found, so the FPGA core is not simulated")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/reference.cmake)
