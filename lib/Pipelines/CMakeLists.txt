add_pooling_library(PoolingPipelines
  CPU.cpp
  Registration.cpp
  Stages.cpp

  LINK_LIBS
  PoolingCodegen
  PoolingCPU
  PoolingDialect
  PoolingHost
  PoolingToLinalg
)
