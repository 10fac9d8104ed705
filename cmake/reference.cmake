# The target `reference`: the API reference, in reference/html/ of the build folder. An undocumented name fails it.
find_package(Doxygen QUIET)
if(NOT DOXYGEN_FOUND)
  return()
endif()

set(DOXYGEN_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/reference)
set(DOXYGEN_INPUT_FILTER "awk -f ${CMAKE_CURRENT_LIST_DIR}/reference.awk")
set(DOXYGEN_FILTER_PATTERNS "*.md=cat")
set(DOXYGEN_USE_MDFILE_AS_MAINPAGE ${PROJECT_SOURCE_DIR}/docs/reference.md)
set(DOXYGEN_FILE_PATTERNS *.hpp)
# What is internal: the helpers, the kernels, and the inside of the FPGA's driver and simulator.
set(DOXYGEN_EXCLUDE_PATTERNS */kernels/* */weights/* */linkage.hpp */compiler.hpp */windows_api.hpp */stb.hpp
                             */dma_model.hpp */residents.hpp)
set(DOXYGEN_EXCLUDE_SYMBOLS detail laws drawing Board Link Mapping UDmaBuf Uio lineament::fpga::Command open_device_file)
set(DOXYGEN_STRIP_FROM_PATH ${PROJECT_SOURCE_DIR}/include)
set(DOXYGEN_STRIP_FROM_INC_PATH ${PROJECT_SOURCE_DIR}/include)
set(DOXYGEN_MACRO_EXPANSION YES)
set(DOXYGEN_PREDEFINED LINEAMENT_FUNCTION= LINEAMENT_KERNEL= "LINEAMENT_INSTANCE(...)=" "LINEAMENT_FIT_INSTANCE(...)="
                       LINEAMENT_NOINLINE= LINEAMENT_DEFINITIONS=0 __linux__ __cpp_lib_jthread)
set(DOXYGEN_SEARCH_INCLUDES NO)
set(DOXYGEN_JAVADOC_AUTOBRIEF YES)
set(DOXYGEN_SORT_MEMBER_DOCS NO)
set(DOXYGEN_GENERATE_TREEVIEW YES)
set(DOXYGEN_HAVE_DOT NO)
set(DOXYGEN_QUIET YES)
set(DOXYGEN_WARN_AS_ERROR FAIL_ON_WARNINGS)
doxygen_add_docs(reference ${PROJECT_SOURCE_DIR}/include/lineament ${PROJECT_SOURCE_DIR}/docs/reference.md)
