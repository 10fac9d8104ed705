find_package(benchmark REQUIRED)
find_package(OpenCV QUIET COMPONENTS core imgproc face ml)

add_executable(lineament_bench recognisers.cpp parts.cpp)
target_link_libraries(lineament_bench PRIVATE lineament_methods benchmark::benchmark_main)

add_executable(lineament_accuracy accuracy.cpp)
target_link_libraries(lineament_accuracy PRIVATE lineament_methods)

if(OpenCV_FOUND)
  target_sources(lineament_bench PRIVATE opencv.cpp)
  target_link_libraries(lineament_bench PRIVATE ${OpenCV_LIBS})
else()
  message(STATUS "OpenCV's face module was not found, so the benchmarks have no peer")
endif()
