find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
# For doctest's __COUNTER__ and <ciso646>, and RapidCheck's aligned_storage.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-warning-option;-Wno-c2y-extensions;-Wno-cpp;-Wno-deprecated-declarations>")

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER sources EXCLUDE REGEX /mpi_test.cpp$)
set(suites core execution serial kernels image features cluster regress subspace match pipeline superres detect
           detector_training calibration gallery face photos everyday eval recipes default models real_sets io)
if(WIN32)  # these need a shell, sockets or sysfs
  list(FILTER sources EXCLUDE REGEX "/(video|linux)_test.cpp$")
else()
  list(APPEND suites video fpga)
endif()
if(TARGET lineament_program AND NOT WIN32)
  list(APPEND suites program)
  set(programs LINEAMENT_PROGRAM="$<TARGET_FILE:lineament_program>" LINEAMENT_SAMPLES="$<TARGET_FILE:samples>")
  if(TARGET video)
    list(APPEND programs LINEAMENT_VIDEO="$<TARGET_FILE:video>")
  endif()
else()
  list(FILTER sources EXCLUDE REGEX /program/[a-z_]+.cpp$)
endif()

if(NOT TARGET lineament_cores)
  list(FILTER sources EXCLUDE REGEX /fpga/core_test.cpp$)
endif()

add_executable(lineament_tests support/main.cpp support/oracles.cpp support/host_stb.cpp ${sources})
target_include_directories(lineament_tests PRIVATE .)
target_link_libraries(lineament_tests PRIVATE lineament_methods doctest::doctest rapidcheck)

# Files that instantiate the same templates are compiled together, which takes half the time.
set_target_properties(lineament_tests PROPERTIES UNITY_BUILD ${LINEAMENT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
function(compile_together group folders)
  list(FILTER sources INCLUDE REGEX "/(${folders})/[a-z_]+.cpp$")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endfunction()
compile_together(parts "cluster|kernels|match|regress|subspace")
compile_together(images "detect|face|features|image|superres")
compile_together(galleries "calibration|core|eval|execution|fpga|gallery|io|models|pipeline|program|recipes|serial")

target_compile_options(lineament_tests PRIVATE -UNDEBUG)  # Eigen's assertions stay on
add_executable(repeat support/repeat.cpp)
target_link_libraries(repeat PRIVATE lineament::lineament)
target_include_directories(repeat PRIVATE ../examples)
list(APPEND programs LINEAMENT_REPEAT="$<TARGET_FILE:repeat>")
foreach(program IN ITEMS lineament_program samples video repeat)
  if(TARGET ${program})
    add_dependencies(lineament_tests ${program})
  endif()
endforeach()

set(kept_models LINEAMENT_KEPT_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/models")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  target_compile_definitions(lineament_tests PRIVATE LINEAMENT_SANITIZED)
endif()
find_program(LINEAMENT_MAGICK NAMES magick convert-im6.q16)
target_compile_definitions(lineament_tests PRIVATE ${programs} ${kept_models} LINEAMENT_KEPT_IMAGES="${CMAKE_CURRENT_SOURCE_DIR}/io/images"
                           $<$<AND:$<BOOL:${LINEAMENT_MAGICK}>,$<NOT:$<BOOL:${WIN32}>>>:LINEAMENT_MAGICK="${LINEAMENT_MAGICK}">)
add_executable(make_models EXCLUDE_FROM_ALL models/make.cpp)
target_link_libraries(make_models PRIVATE lineament::compiled)
add_dependencies(extras make_models)
add_subdirectory(fuzz)

foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND lineament_tests --test-suite=${suite})
  # Only the real sets may be missing. Any other suite without a case has been misnamed.
  set(if_empty FAIL_REGULAR_EXPRESSION)
  if(suite STREQUAL real_sets)
    set(if_empty SKIP_REGULAR_EXPRESSION)
  endif()
  set_tests_properties(${suite} PROPERTIES LABELS suite ${if_empty} "test cases: +0 ")
endforeach()

if(TARGET lineament_program)
  add_test(NAME first_run COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
                                  -DPROGRAM=$<TARGET_FILE:lineament_program> -DSAMPLES=$<TARGET_FILE:samples>
                                  -P ${CMAKE_CURRENT_SOURCE_DIR}/program/first_run.cmake)
  set_tests_properties(first_run PROPERTIES LABELS suite)
endif()

if(TARGET lineament::mpi)
  add_executable(lineament_mpi_tests mpi/mpi_test.cpp)
  target_include_directories(lineament_mpi_tests PRIVATE .)
  target_link_libraries(lineament_mpi_tests PRIVATE lineament::mpi lineament::compiled doctest::doctest)
  foreach(processes IN ITEMS 2 3)
    add_test(NAME mpi/${processes} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${processes}
                                           $<TARGET_FILE:lineament_mpi_tests>)
    set_tests_properties(mpi/${processes} PROPERTIES TIMEOUT 300 ENVIRONMENT
      "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;OMPI_MCA_btl=self,vader")
  endforeach()
endif()

if(TARGET lineament_cores)
  target_link_libraries(lineament_tests PRIVATE lineament_cores)
  add_executable(netlist_bench EXCLUDE_FROM_ALL fpga/netlist.cpp)  # here on the RTL; netlist.sh builds its own
  target_link_libraries(netlist_bench PRIVATE lineament_cores)

  find_program(LINEAMENT_YOSYS yosys)
  find_program(LINEAMENT_NEXTPNR nextpnr-ice40)
  if(LINEAMENT_YOSYS AND LINEAMENT_NEXTPNR)
    add_test(NAME fpga/synthesis COMMAND ${lineament_synthesise})
    add_test(NAME fpga/netlist COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fpga/netlist.sh ${PROJECT_BINARY_DIR}/synthesis)
    set_tests_properties(fpga/synthesis PROPERTIES FIXTURES_SETUP netlist)
    set_tests_properties(fpga/netlist PROPERTIES FIXTURES_REQUIRED netlist)
  endif()
endif()

file(STRINGS pipeline/misfits.cpp misfits REGEX "defined\\([A-Z_]+\\)")
list(TRANSFORM misfits REPLACE ".*defined\\(([A-Z_]+)\\).*" "\\1")
foreach(misfit IN LISTS misfits)
  string(TOLOWER ${misfit} name)
  add_test(NAME misfit/${name} COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pipeline/misfit.sh ${misfit} ${CMAKE_CXX_COMPILER}
                   "-I$<JOIN:$<TARGET_PROPERTY:lineament_compiled,INCLUDE_DIRECTORIES>,;-I>")
endforeach()

# The code in the README and the docs.
file(GLOB pages CONFIGURE_DEPENDS ../README.md ../docs/*.md ../docs/*/*.md)
add_custom_command(OUTPUT docs_code.cpp COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract.awk ${pages} >docs_code.cpp
                   DEPENDS docs/extract.awk ${pages})
add_library(docs_code OBJECT EXCLUDE_FROM_ALL docs_code.cpp)
find_package(OpenCV QUIET COMPONENTS core)
target_include_directories(docs_code PRIVATE docs ${OpenCV_INCLUDE_DIRS})
target_link_libraries(docs_code PRIVATE lineament_methods $<TARGET_NAME_IF_EXISTS:lineament::mpi>
                                        $<TARGET_NAME_IF_EXISTS:lineament_cores>)
target_compile_options(docs_code PRIVATE -fsyntax-only -w)
set_target_properties(docs_code PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME docs COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target docs_code)
set_tests_properties(docs PROPERTIES RESOURCE_LOCK build)

if(TARGET reference)
  add_test(NAME reference COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target reference)
  set_tests_properties(reference PROPERTIES RESOURCE_LOCK build)
endif()

add_test(NAME compilers COMMAND_EXPAND_LISTS
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/platforms/compilers.sh ${CMAKE_CXX_COMPILER}
                 "-I$<JOIN:$<TARGET_PROPERTY:lineament_compiled,INCLUDE_DIRECTORIES>,;-I>")
add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)

foreach(route IN ITEMS installed subdirectory git)
  add_test(NAME package/${route} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${route}
                                         -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
endforeach()

add_test(NAME package/dependencies COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/dependencies.sh)

foreach(example IN LISTS lineament_examples)
  add_test(NAME example/${example} COMMAND ${example})
endforeach()
