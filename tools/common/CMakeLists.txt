add_pooling_library(PoolingDriver Driver.cpp NO_INSTALL LINK_LIBS PoolingCompiler)
target_include_directories(PoolingDriver INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(PoolingDriver PRIVATE POOLING_VERSION="${PROJECT_VERSION}")
