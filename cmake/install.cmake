include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/lineament)
configure_package_config_file(cmake/lineament-config.cmake.in lineament-config.cmake INSTALL_DESTINATION ${package_dir}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(lineament-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/lineament TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS lineament EXPORT lineament-targets)
install(EXPORT lineament-targets NAMESPACE lineament:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/lineament-config.cmake ${PROJECT_BINARY_DIR}/lineament-config-version.cmake
              cmake/lineament-optional.cmake cmake/lineament-fpga.cmake cmake/compiled.cpp
              cmake/compiled_fit.cpp DESTINATION ${package_dir})

# pkg-config. The files find the headers from their own place, so an installation can be moved.
file(RELATIVE_PATH pc_headers ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(install_pc name description requires flags)
  configure_file(cmake/lineament.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
endfunction()
install_pc(lineament "${PROJECT_DESCRIPTION}" "eigen3 >= 3.4" "")
if(TARGET lineament::io)
  list(JOIN lineament_io_modules ", " pc_modules)
  list(TRANSFORM lineament_io_definitions PREPEND " -D" OUTPUT_VARIABLE pc_flags)
  list(JOIN pc_flags "" pc_flags)
  install_pc(lineament-io "Images, video and lists for lineament" "lineament, ${pc_modules}"
             " -I${LINEAMENT_STB_DIR}${pc_flags}")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The lineament maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev (>= 3.4)")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, pkg-config, libjpeg-dev, libpng-dev, libexif-dev, libstb-dev, \
libutf8proc-dev, libwebp-dev, libtiff-dev, libheif-dev")
  include(CPack)
endif()
