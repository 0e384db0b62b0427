add_pooling_library(PoolingStandalone
  ControlFlow.cpp
  Decompose.cpp
  DryRun.cpp
  GuardAccesses.cpp
  HoistFromControlFlow.cpp
  LowerToParallelLoops.cpp
  StructureControlFlow.cpp

  LINK_LIBS
  PoolingABI
)
