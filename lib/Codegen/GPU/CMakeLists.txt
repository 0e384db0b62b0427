add_pooling_library(PoolingGPU
  AlignKernels.cpp
  ConvertLaunchesToCalls.cpp
  MapLoopsToLaunches.cpp
  OutlineKernels.cpp

  LINK_LIBS
  PoolingABI
)
