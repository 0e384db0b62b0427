add_library(PoolingPlugin MODULE Plugin.cpp)
pooling_use_mlir(PoolingPlugin)
target_link_libraries(PoolingPlugin PRIVATE PoolingPipelines)
# CMake would define a symbol that the shared precompiled header lacks.
set_target_properties(PoolingPlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")
target_compile_definitions(PoolingPlugin PRIVATE POOLING_VERSION="${PROJECT_VERSION}")
