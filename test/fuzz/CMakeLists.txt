# libFuzzer's targets, which utils/fuzz builds and runs.

# add_pooling_fuzzer(<name> <sources>... LINK_LIBS <libraries>...)
function(add_pooling_fuzzer name)
  add_pooling_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  # ASan's runtime must be the first library, and libFuzzer would put libstdc++ before it.
  target_link_options(${name} PRIVATE -fsanitize=fuzzer -nostdlib++)
  target_link_libraries(${name} PRIVATE stdc++)
endfunction()

# A few sources come without their libraries, which take minutes to build.
set(npy_dir ${PROJECT_SOURCE_DIR}/tools/pooling-run)
add_pooling_fuzzer(pooling-npy-fuzzer
  NpyFuzzer.cpp
  ${npy_dir}/HostTensor.cpp
  ${npy_dir}/Npy.cpp
  ${PROJECT_SOURCE_DIR}/lib/Codegen/ABI/CallingConvention.cpp

  LINK_LIBS
  PoolingInput
)
target_include_directories(pooling-npy-fuzzer PRIVATE ${npy_dir})

add_pooling_fuzzer(pooling-parser-fuzzer
  ParserFuzzer.cpp
  WordMutator.cpp
  ${PROJECT_SOURCE_DIR}/lib/Codegen/Dialect/Codegen.cpp
  ${PROJECT_SOURCE_DIR}/lib/Codegen/Dialect/TileOp.cpp

  LINK_LIBS
  PoolingInput
  PoolingToLinalg
  PoolingTransforms
)

# Unlike -fsanitize=fuzzer-no-link, this suits the one precompiled header.
if(POOLING_SANITIZE)
  foreach(target pooling-npy-fuzzer pooling-parser-fuzzer
                 PoolingDialect PoolingInput PoolingToLinalg PoolingTransforms PoolingWindow)
    target_compile_options(${target} PRIVATE
      -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endforeach()
endif()
