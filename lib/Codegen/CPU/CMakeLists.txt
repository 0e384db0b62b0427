add_pooling_library(PoolingCPU
  EmulateNarrowFloats.cpp
  Machine.cpp
  OutlineTasks.cpp
  Task.cpp

  LINK_LIBS
  PoolingHost
)
