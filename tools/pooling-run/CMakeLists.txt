add_pooling_executable(pooling-run
  HostTensor.cpp
  Npy.cpp
  pooling-run.cpp

  LINK_LIBS
  PoolingDriver

  MLIR_LIBS
  MLIRAsmParser
)
