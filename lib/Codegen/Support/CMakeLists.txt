add_pooling_library(PoolingCodegenSupport
  Faults.cpp
  LocalCleanUp.cpp
  SizeAssertions.cpp
  Utils.cpp
)
