add_pooling_library(PoolingSupport
  FatalErrors.cpp
  Interrupts.cpp
  TempDir.cpp

  LLVM_COMPONENTS
  Core
)
