add_pooling_tool(pooling-run poolingRunMain
  Benchmark.cpp
  HostTensor.cpp
  Npy.cpp
  pooling-run.cpp

  LINK_LIBS
  PoolingDriver

  MLIR_LIBS
  MLIRAsmParser
)
