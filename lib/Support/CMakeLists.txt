add_pooling_library(PoolingSupport
  FatalErrors.cpp
  TempDir.cpp

  LLVM_COMPONENTS
  Core
)
