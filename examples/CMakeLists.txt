find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(lineament_program program/main.cpp program/manage.cpp program/recognise.cpp program/train.cpp
                                 program/upscale.cpp program/evaluate.cpp program/finder.cpp program/answers.cpp
                                 program/accelerator.cpp program/enrol.cpp program/info.cpp program/vectors.cpp
                                 program/watch.cpp)
set_target_properties(lineament_program PROPERTIES OUTPUT_NAME lineament UNITY_BUILD ${LINEAMENT_UNITY_BUILD}
                                                   UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(lineament_program PRIVATE LINEAMENT_VERSION="${PROJECT_VERSION}")
target_link_libraries(lineament_program PRIVATE lineament_methods CLI11::CLI11 nlohmann_json::nlohmann_json)
if(LINEAMENT_INSTALL)
  install(TARGETS lineament_program OPTIONAL)
endif()

set(lineament_examples demo eigenfaces msvd_psa tom_2dpca lma alsr own_matcher own_network plain_vectors)
if(TARGET lineament_cores)
  list(APPEND lineament_examples fpga)
endif()
set(lineament_examples ${lineament_examples} PARENT_SCOPE)  # the tests run each
foreach(example IN LISTS lineament_examples ITEMS samples)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE lineament::compiled)
endforeach()
target_link_libraries(alsr PRIVATE lineament_methods)
if(TARGET lineament_cores)
  target_link_libraries(fpga PRIVATE lineament_methods lineament_cores)
  target_link_libraries(lineament_program PRIVATE lineament_cores)
endif()

find_package(OpenCV QUIET COMPONENTS core videoio)
if(OpenCV_FOUND)
  add_executable(video video.cpp)
  target_link_libraries(video PRIVATE lineament_methods ${OpenCV_LIBS})
endif()

# Each writes one of the headers in include/lineament/weights/.
foreach(trainer IN ITEMS dense_landmarks face_detector face_embedding impostor_model skin)
  add_executable(train_${trainer} EXCLUDE_FROM_ALL trainers/${trainer}.cpp)
  add_dependencies(extras train_${trainer})
  target_link_libraries(train_${trainer} PRIVATE lineament::compiled)
endforeach()
