add_pooling_executable(pooling-run
  Benchmark.cpp
  HostTensor.cpp
  Npy.cpp
  pooling-run.cpp

  LINK_LIBS
  PoolingDriver

  MLIR_LIBS
  MLIRAsmParser
)
