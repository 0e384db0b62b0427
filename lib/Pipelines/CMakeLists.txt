# What a stack that only wants fast pools links.
add_pooling_library(PoolingGuest
  Codegen.cpp

  LINK_LIBS
  PoolingCodegen
  PoolingFromTosa
  PoolingToLinalg
  PoolingTransforms
)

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
  PoolingGuest
  PoolingNVVM
  PoolingReference
  PoolingStandalone
  PoolingToLinalg
  PoolingTransforms
)
