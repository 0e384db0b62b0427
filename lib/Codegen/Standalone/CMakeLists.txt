add_pooling_library(PoolingStandalone
  ControlFlow.cpp
  DataDependence.cpp
  Decompose.cpp
  DryRun.cpp
  GuardAccesses.cpp
  HoistFromControlFlow.cpp
  LowerToParallelLoops.cpp
  Slots.cpp
  StructureControlFlow.cpp

  LINK_LIBS
  PoolingABI
)
