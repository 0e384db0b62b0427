# The Python package. In a wheel, scikit-build-core adds its sources and metadata.
if(SKBUILD)
  set(package .)
  install(FILES python/_pooling_tools.py DESTINATION ${SKBUILD_PLATLIB_DIR} COMPONENT Python)
else()
  set(package ${POOLING_INSTALL_PYTHONDIR}/pooling)
  install(DIRECTORY python/pooling DESTINATION ${POOLING_INSTALL_PYTHONDIR} COMPONENT Python
    PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/python/pooling_torch_backend.dist-info
    DESTINATION ${POOLING_INSTALL_PYTHONDIR} COMPONENT Python)
endif()

cmake_path(ABSOLUTE_PATH package BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE
  OUTPUT_VARIABLE full_package)
file(RELATIVE_PATH package_to_lib ${full_package} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(PoolingPython PROPERTIES
  INSTALL_RPATH "$ORIGIN/${package_to_lib};${llvm_rpath}")
install(TARGETS PoolingPython LIBRARY DESTINATION ${package} COMPONENT Python)
