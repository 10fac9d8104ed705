find_package(benchmark REQUIRED)
find_package(OpenCV QUIET COMPONENTS core imgproc face ml objdetect)

add_executable(lineament_bench recognisers.cpp parts.cpp photos.cpp search.cpp)
target_link_libraries(lineament_bench PRIVATE lineament_methods benchmark::benchmark_main)

add_executable(lineament_photo_accuracy photo_accuracy.cpp)
target_link_libraries(lineament_photo_accuracy PRIVATE lineament_methods)

add_executable(lineament_accuracy accuracy.cpp)
target_link_libraries(lineament_accuracy PRIVATE lineament_methods)

if(OpenCV_FOUND)
  target_sources(lineament_bench PRIVATE opencv.cpp)
  target_link_libraries(lineament_bench PRIVATE ${OpenCV_LIBS})
  target_compile_definitions(lineament_bench PRIVATE OPENCV_DATA="${OpenCV_INSTALL_PATH}/share/opencv4")
else()
  message(STATUS "OpenCV's face module was not found, so the benchmarks have no peer")
endif()

find_package(OpenMP QUIET)  # which faiss's package uses without looking for it
find_package(faiss QUIET)
if(faiss_FOUND)
  target_sources(lineament_bench PRIVATE faiss.cpp)
  target_link_libraries(lineament_bench PRIVATE faiss)
endif()
