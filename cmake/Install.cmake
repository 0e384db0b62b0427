# What `cmake --install` and `pip install` put in place. In a wheel, the prefix
# is the package's own folder. LLVM and MLIR stay where they were found.
include(GNUInstallDirs)

set(tools pooling-compile pooling-opt pooling-run)
set(libraries Pooling PoolingCuda PoolingEmulator PoolingRuntime)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${tools} PROPERTIES
  INSTALL_RPATH "$ORIGIN/${bin_to_lib};${LLVM_LIBRARY_DIR}")
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH "$ORIGIN;${LLVM_LIBRARY_DIR}")
install(TARGETS ${tools} ${libraries})
install(DIRECTORY include/pooling-c TYPE INCLUDE)

if(SKBUILD)
  set_target_properties(PoolingPython PROPERTIES
    INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR};${LLVM_LIBRARY_DIR}")
  install(TARGETS PoolingPython LIBRARY DESTINATION .)
endif()
