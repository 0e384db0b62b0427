add_pooling_library(PoolingDialect
  PoolingDialect.cpp
  PoolingOps.cpp
  ShapeInference.cpp
  Verification.cpp
  Windows.cpp

  LINK_LIBS
  PoolingWindow
)
