add_pooling_library(PoolingPipelines
  CPU.cpp
  CUDA.cpp
  Registration.cpp
  Stages.cpp

  LINK_LIBS
  PoolingABI
  PoolingCodegen
  PoolingCPU
  PoolingDialect
  PoolingFromTosa
  PoolingGPU
  PoolingNVVM
  PoolingStandalone
  PoolingToLinalg
  PoolingTransforms
)
