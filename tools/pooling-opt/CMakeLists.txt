add_pooling_executable(pooling-opt pooling-opt.cpp LINK_LIBS PoolingInput PoolingOutput PoolingPipelines)
