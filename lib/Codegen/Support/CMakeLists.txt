add_pooling_library(PoolingCodegenSupport
  Faults.cpp
  SizeAssertions.cpp
  Utils.cpp
)
