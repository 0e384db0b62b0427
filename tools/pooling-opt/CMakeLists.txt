add_pooling_executable(pooling-opt pooling-opt.cpp LINK_LIBS PoolingPipelines)
