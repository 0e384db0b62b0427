# For a wheel and from Python 3.12 on, the last component brings the stable ABI.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 2.12 CONFIG)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "${Python_EXECUTABLE} has no nanobind. Install it, name "
    "another Python with -DPython_EXECUTABLE, or pass -DPOOLING_BUILD_PYTHON=OFF.")
endif()

nanobind_add_module(PoolingPython NB_SUPPRESS_WARNINGS NOMINSIZE STABLE_ABI NB_DOMAIN pooling
  bindings/Array.cpp
  bindings/Devices.cpp
  bindings/Executable.cpp
  bindings/Frameworks.cpp
  bindings/Module.cpp
  bindings/Xla.cpp
)
target_link_libraries(PoolingPython PRIVATE Pooling PoolingCuda PoolingOpenCL)

# With build/python on its path, Python imports the sources through links.
set(package ${CMAKE_CURRENT_BINARY_DIR}/pooling)
set_target_properties(PoolingPython PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pooling
  pooling/*.py pooling/*.pyi pooling/py.typed pooling/*/__init__.py)
list(TRANSFORM entries REPLACE "/.*" "")
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pooling/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

set(POOLING_INSTALL_PYTHONDIR
  lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages
  CACHE STRING "Where the Python package is installed, within the prefix")

# PyTorch finds back ends in the metadata of packages, which only a wheel gets from
# pyproject.toml. Under the package's own name, pip would think it installed.
set(metadata ${CMAKE_CURRENT_BINARY_DIR}/pooling_torch_backend.dist-info)
file(CONFIGURE OUTPUT ${metadata}/METADATA CONTENT
  "Metadata-Version: 2.1\nName: pooling-torch-backend\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT ${metadata}/entry_points.txt CONTENT
  "[torch_dynamo_backends]\npooling = pooling.torch_backend:compile_graph\n")
