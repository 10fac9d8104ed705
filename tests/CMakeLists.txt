find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
set(suites core kernels image features cluster regress subspace match superres detect gallery eval recipes real_sets io fpga)
if(TARGET lineament_program)
  list(APPEND suites program)
  set(programs LINEAMENT_PROGRAM="$<TARGET_FILE:lineament_program>")
  if(TARGET video)
    list(APPEND programs LINEAMENT_VIDEO="$<TARGET_FILE:video>")
  endif()
  set_source_files_properties(program/program_test.cpp PROPERTIES COMPILE_DEFINITIONS "${programs}")
else()
  list(FILTER sources EXCLUDE REGEX /program_test.cpp$)
endif()

if(NOT TARGET lineament_cores)
  list(FILTER sources EXCLUDE REGEX /fpga/core_test.cpp$)
endif()

add_executable(lineament_tests support/main.cpp support/oracles.cpp ${sources})
target_include_directories(lineament_tests PRIVATE .)
target_link_libraries(lineament_tests PRIVATE lineament_methods doctest::doctest rapidcheck)

# -O2 is what most users build with, and compiles sooner than -O3. Eigen's assertions stay on.
target_compile_options(lineament_tests PRIVATE $<$<CONFIG:Release>:-O2> -UNDEBUG)

foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND lineament_tests --test-suite=${suite})
  set_tests_properties(${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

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

# Each of these passes if its part of core/misfits.cpp draws our own message from the compiler.
function(add_misfit name message)
  add_library(misfit_${name} OBJECT EXCLUDE_FROM_ALL core/misfits.cpp)
  string(TOUPPER ${name} macro)
  target_compile_definitions(misfit_${name} PRIVATE ${macro})
  target_link_libraries(misfit_${name} PRIVATE lineament::lineament)
  set_target_properties(misfit_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME misfit/${name} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target misfit_${name})
  set_tests_properties(misfit/${name} PROPERTIES PASS_REGULAR_EXPRESSION "lineament: ${message}" RESOURCE_LOCK build)
endfunction()

add_misfit(no_matcher "a pipeline must end with a Matcher")
add_misfit(matcher_in_the_middle "a Matcher must be the last stage")
add_misfit(images_after_vectors "a stage that needs images follows one that gives vectors")
add_misfit(not_a_stage "a stage must be an ImageFilter")
add_misfit(images_for_vectors "this pipeline takes vectors")

foreach(route IN ITEMS installed subdirectory git)
  add_test(NAME package/${route} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${route}
                                         -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
endforeach()

foreach(example IN LISTS lineament_examples)
  add_test(NAME example/${example} COMMAND ${example})
endforeach()
