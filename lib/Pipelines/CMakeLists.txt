add_pooling_library(PoolingPipelines
  CPU.cpp
  CUDA.cpp
  Registration.cpp
  Stages.cpp

  LINK_LIBS
  PoolingCodegen
  PoolingCPU
  PoolingDialect
  PoolingFromTosa
  PoolingGPU
  PoolingHost
  PoolingToLinalg
  PoolingTransforms
)
