cmake_minimum_required(VERSION 3.25)

include(cmake/Toolchain.cmake)
project(Pooling VERSION 0.1.0 LANGUAGES C CXX)

option(POOLING_BUILD_PYTHON "Build the Python package" ${PROJECT_IS_TOP_LEVEL})
option(POOLING_BUILD_TESTS "Build the lit and unit tests" ${PROJECT_IS_TOP_LEVEL})
option(POOLING_SANITIZE "Build with ASan, UBSan and assertions" OFF)
option(POOLING_SELF_CONTAINED "Put LLVM, MLIR and the tools inside libPooling, as a wheel does" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(MLIR 22.1 REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
# As a subproject, this follows the parent's setting.
if(PROJECT_IS_TOP_LEVEL AND TARGET MLIR)
  option(MLIR_LINK_MLIR_DYLIB "Link the shared libMLIR, not its static libraries" ON)
endif()
if(POOLING_SANITIZE)
  include(cmake/Sanitize.cmake)
endif()
include(cmake/AddPooling.cmake)

add_subdirectory(include/pooling)
add_subdirectory(lib)
add_subdirectory(tools)
if(POOLING_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(POOLING_SELF_CONTAINED)
  include(cmake/SelfContained.cmake)
endif()
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL AND NOT POOLING_SELF_CONTAINED)
  include(cmake/Package.cmake)
endif()
if(POOLING_BUILD_TESTS)
  add_subdirectory(test)
endif()

add_custom_target(pooling-docs
  COMMAND python3 utils/generate_reference.py ${LLVM_INSTALL_PREFIX} docs/reference
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Updating docs/reference")
