add_pooling_library(PoolingOutput NO_INSTALL Output.cpp)
target_include_directories(PoolingOutput INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

add_pooling_library(PoolingDriver NO_INSTALL Driver.cpp LINK_LIBS PoolingCompiler PoolingOutput)
target_compile_definitions(PoolingDriver PRIVATE POOLING_VERSION="${PROJECT_VERSION}")
