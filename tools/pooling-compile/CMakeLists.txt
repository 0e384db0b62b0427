add_pooling_executable(pooling-compile pooling-compile.cpp LINK_LIBS PoolingDriver)
