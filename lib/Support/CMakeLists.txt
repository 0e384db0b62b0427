add_pooling_library(PoolingSupport
  TempDir.cpp
)
