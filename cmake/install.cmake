include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/lineament)
configure_package_config_file(cmake/lineament-config.cmake.in lineament-config.cmake INSTALL_DESTINATION ${package_dir}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(lineament-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/lineament TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS lineament lineament_fpga EXPORT lineament-targets)
install(EXPORT lineament-targets NAMESPACE lineament:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/lineament-config.cmake ${PROJECT_BINARY_DIR}/lineament-config-version.cmake
              cmake/lineament-optional.cmake cmake/lineament-fpga.cmake cmake/compiled.cpp
              cmake/compiled_fit.cpp DESTINATION ${package_dir})
