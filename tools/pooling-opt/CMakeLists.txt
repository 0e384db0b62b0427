add_pooling_tool(pooling-opt poolingOptMain pooling-opt.cpp
  LINK_LIBS PoolingInput PoolingOutput PoolingPipelines
  MLIR_LIBS MLIROptLib)
