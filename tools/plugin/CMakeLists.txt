# A plugin must share the MLIR of the tool that loads it, so it needs libMLIR.
# That comes first, and leaves nothing for any static library of MLIR to supply.
if(NOT TARGET MLIR OR POOLING_SELF_CONTAINED)
  return()
endif()
add_library(PoolingPlugin MODULE Plugin.cpp)
target_link_libraries(PoolingPlugin PRIVATE MLIR PoolingPipelines)
pooling_use_mlir(PoolingPlugin)
# CMake would define a symbol that the shared precompiled header lacks.
set_target_properties(PoolingPlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")
target_compile_definitions(PoolingPlugin PRIVATE POOLING_VERSION="${PROJECT_VERSION}")
