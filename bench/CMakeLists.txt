find_package(benchmark REQUIRED)
find_package(OpenCV QUIET COMPONENTS core imgproc face ml objdetect)

add_executable(lineament_bench recognisers.cpp linkage.cpp parts.cpp photos.cpp search.cpp stages.cpp)
set_target_properties(lineament_bench PROPERTIES UNITY_BUILD ${LINEAMENT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(lineament_bench PRIVATE ../tests)
target_link_libraries(lineament_bench PRIVATE lineament_methods benchmark::benchmark_main)

add_executable(lineament_photo_accuracy EXCLUDE_FROM_ALL photo_accuracy.cpp)
target_link_libraries(lineament_photo_accuracy PRIVATE lineament_methods)

add_executable(lineament_accuracy EXCLUDE_FROM_ALL accuracy.cpp)
target_link_libraries(lineament_accuracy PRIVATE lineament_methods)

add_executable(lineament_naming EXCLUDE_FROM_ALL naming.cpp)
target_include_directories(lineament_naming PRIVATE ../tests)
target_link_libraries(lineament_naming PRIVATE lineament_methods)

add_executable(lineament_everyday EXCLUDE_FROM_ALL everyday.cpp)
target_include_directories(lineament_everyday PRIVATE ../tests)
target_link_libraries(lineament_everyday PRIVATE lineament::compiled)

add_dependencies(extras lineament_accuracy lineament_everyday lineament_naming lineament_photo_accuracy)

if(TARGET lineament_program)
  target_sources(lineament_bench PRIVATE commands.cpp)
  target_compile_definitions(lineament_bench PRIVATE LINEAMENT_PROGRAM="$<TARGET_FILE:lineament_program>")
  add_dependencies(lineament_bench lineament_program)
endif()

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
