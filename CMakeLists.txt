cmake_minimum_required(VERSION 3.21...4.4)
project(lineament VERSION 0.1.0 DESCRIPTION "Face recognition with subspace and statistical methods" LANGUAGES CXX)

option(LINEAMENT_BUILD_EXAMPLES "Build the examples and the program" OFF)
option(LINEAMENT_BUILD_TESTS "Build the tests" OFF)
option(LINEAMENT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(LINEAMENT_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and a scan would need clang-scan-deps
include(GNUInstallDirs)

# A version in find_package would reject either Eigen 3.4 or Eigen 5. The headers check it.
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()
find_package(Threads REQUIRED)

add_library(lineament INTERFACE)
target_compile_features(lineament INTERFACE cxx_std_20)
target_include_directories(lineament INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(lineament INTERFACE Eigen3::Eigen Threads::Threads $<$<PLATFORM_ID:Windows>:advapi32>)

set(lineament_core lineament)
set(lineament_FIND_COMPONENTS io mpi compiled)
include(cmake/lineament-optional.cmake)
if(NOT TARGET lineament::io)
  message(STATUS "${lineament_hint}")
endif()

set(lineament_rtl_dir ${PROJECT_SOURCE_DIR}/include/lineament/fpga/rtl)
include(cmake/lineament-fpga.cmake)

if(LINEAMENT_INSTALL)
  include(cmake/install.cmake)
endif()

if(LINEAMENT_BUILD_EXAMPLES OR LINEAMENT_BUILD_TESTS OR LINEAMENT_BUILD_BENCHMARKS)
  include(cmake/development.cmake)
endif()
if(LINEAMENT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(LINEAMENT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LINEAMENT_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
