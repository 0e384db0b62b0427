add_pooling_library(PoolingCPU
  BadIndexFlag.cpp
  EmulateNarrowFloats.cpp
  Machine.cpp
  OutlineTasks.cpp
  Task.cpp

  LINK_LIBS
  PoolingHost
)
