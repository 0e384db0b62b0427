# Links libPooling so that it needs no LLVM, no MLIR and no second copy of either
# for the tools. All but two files compile as in any other build, so one ccache
# serves both.
if(POOLING_BUILD_TESTS)
  message(FATAL_ERROR "The tests need the C++ libraries, which POOLING_SELF_CONTAINED hides")
endif()

set_property(SOURCE lib/Codegen/Target/CpuModels.cpp lib/Pipelines/Upstream.cpp
  TARGET_DIRECTORY PoolingCodegen PoolingPipelines
  APPEND PROPERTY COMPILE_DEFINITIONS POOLING_SELF_CONTAINED)

# Upstream's CMake targets would bring the shared LLVM, which they were built
# against. LLD takes what it needs from archives in any order.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libLLVM*.a ${LLVM_LIBRARY_DIR}/libMLIR*.a)
# Every manylinux system has zlib, but not zstd.
find_package(ZLIB REQUIRED)
find_library(POOLING_ZSTD libzstd.a REQUIRED)
get_property(tool_libraries GLOBAL PROPERTY POOLING_TOOL_LIBRARIES)
list(TRANSFORM tool_libraries REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE tool_objects)
list(TRANSFORM tool_libraries REPLACE "(.+)" "$<LINK_ONLY:\\1>")
target_sources(Pooling PRIVATE ${tool_objects} $<TARGET_OBJECTS:PoolingEmulator> cmake/Arc4Random.cpp)
target_link_libraries(Pooling PRIVATE
  ${tool_libraries} ${archives} ZLIB::ZLIB ${POOLING_ZSTD})

# Only the C API is exported, so that the process may hold other LLVMs.
set(exports ${PROJECT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: pooling*; local: *; };\n")
target_link_options(Pooling PRIVATE -fuse-ld=lld
  LINKER:--version-script=${exports},--no-undefined,--gc-sections)

# The bindings use LLVM's strings and containers, and get a copy of those few.
if(POOLING_BUILD_PYTHON)
  target_link_libraries(PoolingPython PRIVATE ${archives})
  target_link_options(PoolingPython PRIVATE -fuse-ld=lld LINKER:--exclude-libs=ALL,--gc-sections)
endif()

# libgomp keeps its name, which is also that of PyTorch's copy. So the loader
# takes whichever comes first for both, and they share one pool of threads.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libgomp.so.1
  OUTPUT_VARIABLE libgomp OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${libgomp} libgomp)
include(GNUInstallDirs)
install(PROGRAMS ${libgomp} DESTINATION ${CMAKE_INSTALL_LIBDIR} RENAME libgomp.so.1)

# The terms of what is now inside, where Debian keeps them.
foreach(package llvm-${LLVM_VERSION_MAJOR}-dev libgomp1 libzstd-dev)
  install(FILES /usr/share/doc/${package}/copyright
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/licenses RENAME ${package} OPTIONAL)
endforeach()
install(FILES /usr/share/common-licenses/GPL-3
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/licenses OPTIONAL)
