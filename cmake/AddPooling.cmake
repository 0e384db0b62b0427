# Helpers that declare the project's libraries, tools and generated files.

include(${CMAKE_CURRENT_LIST_DIR}/PoolingLinkUpstream.cmake)

add_custom_target(pooling-headers)

# Flags and include paths of all code, whether or not it uses MLIR.
add_library(PoolingOptions INTERFACE)
target_include_directories(PoolingOptions INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set(flags -Wall -Wextra -Wno-unused-parameter
  $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Xclang -fno-pch-timestamp>)
target_compile_options(PoolingOptions INTERFACE "$<BUILD_INTERFACE:${flags}>")

# pooling_link_upstream(<target> <scope> [MLIR_LIBS <libraries>...]
#                       [LLVM_COMPONENTS <components>...])
# The installed target holds the two lists, which PoolingConfig.cmake links.
function(pooling_link_upstream target scope)
  # Then SelfContained.cmake links all that is needed, once.
  if(POOLING_SELF_CONTAINED)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" "MLIR_LIBS;LLVM_COMPONENTS")
  pooling_get_upstream_libraries(libraries "${ARG_MLIR_LIBS}" "${ARG_LLVM_COMPONENTS}")
  list(TRANSFORM libraries REPLACE "(.+)" "$<BUILD_INTERFACE:\\1>")
  target_link_libraries(${target} ${scope} ${libraries})
  set_target_properties(${target} PROPERTIES
    POOLING_MLIR_LIBS "${ARG_MLIR_LIBS}"
    POOLING_LLVM_COMPONENTS "${ARG_LLVM_COMPONENTS}"
    EXPORT_PROPERTIES "POOLING_MLIR_LIBS;POOLING_LLVM_COMPONENTS")
endfunction()

# What all code that uses MLIR needs.
add_library(PoolingMLIR INTERFACE)
target_include_directories(PoolingMLIR SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS};${PROJECT_BINARY_DIR}/include>")
target_compile_features(PoolingMLIR INTERFACE $<INSTALL_INTERFACE:cxx_std_17>)
target_link_libraries(PoolingMLIR INTERFACE PoolingOptions)
pooling_link_upstream(PoolingMLIR INTERFACE MLIR_LIBS MLIRIR MLIRPass MLIRSupport)
if(POOLING_SANITIZE)
  target_link_libraries(PoolingMLIR INTERFACE $<INSTALL_INTERFACE:${POOLING_SANITIZER_RUNTIME}>)
endif()

add_library(PoolingPrecompiled OBJECT ${PROJECT_SOURCE_DIR}/cmake/Precompiled.cpp)
target_link_libraries(PoolingPrecompiled PRIVATE PoolingMLIR)
target_precompile_headers(PoolingPrecompiled PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

# Makes `target` compile against MLIR, with the shared precompiled header.
function(pooling_use_mlir target)
  # Users of the installed C API need no MLIR.
  target_link_libraries(${target} PUBLIC $<BUILD_INTERFACE:PoolingMLIR>)
  target_precompile_headers(${target} REUSE_FROM PoolingPrecompiled)
  add_dependencies(${target} pooling-headers)
  # Clang refuses a PIC header in a PIE file.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# add_pooling_library(<name> <sources>... [NO_INSTALL] [LINK_LIBS <libraries>...]
#                     [MLIR_LIBS <libraries>...] [LLVM_COMPONENTS <components>...])
# Only a static link uses the last two lists. A test in test_cmake_package.py names
# what they lack.
function(add_pooling_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG NO_INSTALL "" "LINK_LIBS;MLIR_LIBS;LLVM_COMPONENTS")
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  pooling_use_mlir(${name})
  target_link_libraries(${name} PUBLIC PoolingMLIR ${ARG_LINK_LIBS})
  pooling_link_upstream(${name} PUBLIC
    MLIR_LIBS ${ARG_MLIR_LIBS} LLVM_COMPONENTS ${ARG_LLVM_COMPONENTS})
  if(NOT ARG_NO_INSTALL)
    set_property(GLOBAL APPEND PROPERTY POOLING_MLIR_LIBRARIES ${name})
  endif()
endfunction()

# add_pooling_executable(<name> <sources>... [LINK_LIBS <libraries>...]
#                        [MLIR_LIBS <libraries>...])
function(add_pooling_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "LINK_LIBS;MLIR_LIBS")
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  pooling_use_mlir(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK_LIBS})
  pooling_link_upstream(${name} PRIVATE MLIR_LIBS ${ARG_MLIR_LIBS})
endfunction()

# pooling_tablegen(<source.td> <output.inc> <mlir-tblgen flags>...)
function(pooling_tablegen source output)
  set(LLVM_TARGET_DEFINITIONS ${source})
  tablegen(MLIR ${output} ${ARGN}
    EXTRA_INCLUDES ${MLIR_INCLUDE_DIRS} ${PROJECT_SOURCE_DIR}/include)
  file(RELATIVE_PATH path ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/${output})
  string(MAKE_C_IDENTIFIER ${path} target)
  add_custom_target(${target} DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(pooling-headers ${target})
endfunction()
