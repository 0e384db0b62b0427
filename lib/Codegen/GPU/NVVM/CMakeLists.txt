add_pooling_library(PoolingNVVM
  Addressing.cpp
  ConvertKernelsToNVVM.cpp
  ExpandCountDivisions.cpp
  PackByteExtrema.cpp
  SerializeKernels.cpp
  Toolkit.cpp

  LINK_LIBS
  PoolingSupport
)
