# Builds everything with AddressSanitizer, UndefinedBehaviorSanitizer and
# assertions, against an LLVM and an MLIR that have none of them.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "POOLING_SANITIZE needs clang, not ${CMAKE_CXX_COMPILER_ID}")
endif()

# The runtime is shared, so that Python and mlir-opt can preload it.
execute_process(
  COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE POOLING_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS ${POOLING_SANITIZER_RUNTIME})
  message(FATAL_ERROR "POOLING_SANITIZE needs ${POOLING_SANITIZER_RUNTIME} (libclang-rt-22-dev)")
endif()
cmake_path(GET POOLING_SANITIZER_RUNTIME PARENT_PATH runtime_dir)

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr)
add_link_options(${sanitizers} -shared-libsan LINKER:-rpath,${runtime_dir})
add_compile_options(${sanitizers} -fno-sanitize-recover=all
  -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/SanitizeIgnore.txt
  -fsanitize-address-outline-instrumentation
  -fno-omit-frame-pointer -UNDEBUG)

# LLVM's bump allocators are inline. Our copy would poison a new slab, and the
# library's copy then hand out its bytes without lifting the poison.
add_compile_definitions(__asan_poison_memory_region=__asan_unpoison_memory_region)
