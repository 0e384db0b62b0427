# Defaults for a top-level build: the clang and MLIR of one LLVM 22, and ccache.
# Whatever the user has already chosen is kept.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  return()
endif()

find_program(POOLING_LLVM_CONFIG llvm-config-22)
if(POOLING_LLVM_CONFIG)
  execute_process(COMMAND ${POOLING_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND CMAKE_PREFIX_PATH ${llvm_prefix})
  if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX}
     AND EXISTS ${llvm_prefix}/bin/clang++)
    set(CMAKE_C_COMPILER ${llvm_prefix}/bin/clang)
    set(CMAKE_CXX_COMPILER ${llvm_prefix}/bin/clang++)
  endif()
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
# The compiler spends its time in LLVM's libraries, so more than -O1 here only
# slows the build down.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG" CACHE STRING "Release flags")

find_program(POOLING_CCACHE ccache)
if(POOLING_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache skips files that use a precompiled header unless told otherwise.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros ${POOLING_CCACHE})
endif()
