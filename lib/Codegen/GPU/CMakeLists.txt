add_pooling_library(PoolingGPU
  Addressing.cpp
  AlignKernels.cpp
  ConvertKernelsToNVVM.cpp
  ConvertLaunchesToCalls.cpp
  ExpandCountDivisions.cpp
  MapLoopsToLaunches.cpp
  OutlineKernels.cpp
  PackByteExtrema.cpp
  SerializeKernels.cpp
  Toolkit.cpp

  LINK_LIBS
  PoolingHost
)
