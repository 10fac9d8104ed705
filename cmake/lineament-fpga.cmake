# The FPGA core's sources, and their simulation.
# The build tree and the installed package both run this, with lineament_rtl_dir set.
file(GLOB LINEAMENT_RTL CONFIGURE_DEPENDS ${lineament_rtl_dir}/*.sv)
set(LINEAMENT_RTL ${LINEAMENT_RTL} CACHE INTERNAL "The sources of lineament_core")

# lineament_simulate(LIBRARY CLASS [PARAMETER=VALUE...]), after find_package(verilator)
# Compiles the core into a library of yours, as the C++ class CLASS in "CLASS.h".
function(lineament_simulate library class)
  list(TRANSFORM ARGN PREPEND -G OUTPUT_VARIABLE parameters)
  verilate(${library} SOURCES ${LINEAMENT_RTL} TOP_MODULE lineament_core PREFIX ${class}
           DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${class} VERILATOR_ARGS -Wall -O3 ${parameters})
  # Generated code is not held to the project's warnings.
  target_compile_options(${library} PRIVATE -w)
  get_target_property(generated ${library} INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(${library} PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${generated}")
  target_link_libraries(${library} PUBLIC lineament::fpga)
endfunction()
