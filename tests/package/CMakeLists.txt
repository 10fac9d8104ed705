# A user's project. It takes lineament from a git URL, from a source folder, or from an installation.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(LINEAMENT_URL)
  include(FetchContent)
  FetchContent_Declare(lineament GIT_REPOSITORY ${LINEAMENT_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(lineament)
elseif(LINEAMENT_SOURCE)
  add_subdirectory(${LINEAMENT_SOURCE} lineament)
else()
  find_package(lineament 0.1 REQUIRED COMPONENTS compiled)
endif()

# Two files, so that a definition that is not inline fails to link.
add_executable(consumer main.cpp training.cpp)
if(LINEAMENT_URL OR LINEAMENT_SOURCE)
  target_link_libraries(consumer PRIVATE lineament::lineament)
else()
  target_link_libraries(consumer PRIVATE lineament::compiled)
endif()
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
enable_testing()
add_test(NAME consumer COMMAND consumer)

if(TARGET lineament::io)
  add_executable(reader EXCLUDE_FROM_ALL reader.cpp)
  target_link_libraries(reader PRIVATE lineament::io)
endif()

# A library of the user's, which they export.
add_library(wrapper INTERFACE)
foreach(name IN ITEMS lineament io mpi fpga compiled)
  if(TARGET lineament::${name})
    target_link_libraries(wrapper INTERFACE lineament::${name})
  endif()
endforeach()
install(TARGETS wrapper EXPORT wrapper)
install(EXPORT wrapper DESTINATION share/wrapper)
