# What `cmake --install` and `pip install` put in place. In a wheel, the prefix
# is the package's own folder. LLVM and MLIR stay where they were found, unless
# the build is self-contained. That one installs nothing that would need them.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(tools pooling-compile pooling-lsp-server pooling-opt pooling-run)
set(shared_libraries Pooling PoolingCuda PoolingHip PoolingOpenCL PoolingRuntime)
if(TARGET PoolingPlugin)
  list(APPEND shared_libraries PoolingPlugin)
endif()
if(NOT POOLING_SELF_CONTAINED)
  list(APPEND shared_libraries PoolingEmulator)
  get_property(mlir_libraries GLOBAL PROPERTY POOLING_MLIR_LIBRARIES)
  set(llvm_rpath ${LLVM_LIBRARY_DIR})
endif()

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${tools} PROPERTIES
  INSTALL_RPATH "$ORIGIN/${bin_to_lib};${llvm_rpath}")
set_target_properties(${shared_libraries} pooling-read-bytecode PROPERTIES
  INSTALL_RPATH "$ORIGIN;${llvm_rpath}")

# PoolingDialect is Pooling::Dialect, both installed and in a subproject.
foreach(target IN LISTS tools shared_libraries mlir_libraries ITEMS PoolingMLIR PoolingOptions)
  string(REGEX REPLACE "^Pooling" "" name ${target})
  if(target STREQUAL "Pooling")
    set(name CAPI)
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(target IN_LIST tools)
    add_executable(Pooling::${name} ALIAS ${target})
  else()
    add_library(Pooling::${name} ALIAS ${target})
  endif()
endforeach()

# Two sets of targets, so that a C project needs no MLIR to configure.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Pooling)
install(TARGETS ${tools} ${shared_libraries} PoolingOptions EXPORT PoolingTargets
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS pooling-read-bytecode RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(EXPORT PoolingTargets NAMESPACE Pooling:: DESTINATION ${package_dir})

list(TRANSFORM mlir_libraries REPLACE "^Pooling" "Pooling::" OUTPUT_VARIABLE mlir_targets)
configure_package_config_file(cmake/PoolingConfig.cmake.in cmake/PoolingConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(cmake/PoolingConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/cmake/PoolingConfig.cmake
  ${PROJECT_BINARY_DIR}/cmake/PoolingConfigVersion.cmake
  DESTINATION ${package_dir})

install(DIRECTORY include/pooling-c TYPE INCLUDE)
if(NOT POOLING_SELF_CONTAINED)
  install(TARGETS ${mlir_libraries} PoolingMLIR EXPORT PoolingMLIRTargets)
  install(EXPORT PoolingMLIRTargets NAMESPACE Pooling:: DESTINATION ${package_dir})
  install(FILES cmake/PoolingLinkUpstream.cmake DESTINATION ${package_dir})
  install(DIRECTORY include/pooling ${PROJECT_BINARY_DIR}/include/pooling
    TYPE INCLUDE FILES_MATCHING
    PATTERN *.h PATTERN *.h.inc PATTERN *.def PATTERN *.td PATTERN CMakeFiles EXCLUDE)
endif()

if(POOLING_BUILD_PYTHON)
  include(cmake/InstallPython.cmake)
endif()
