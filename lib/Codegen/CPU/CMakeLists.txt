add_pooling_library(PoolingCPU
  BadIndexFlag.cpp
  AddressChecks.cpp
  EmulateNarrowFloats.cpp
  Machine.cpp
  OutlineTasks.cpp
  Task.cpp

  LINK_LIBS
  PoolingABI
  PoolingCodegen
  PoolingSupport
  ${CMAKE_DL_LIBS}
)
