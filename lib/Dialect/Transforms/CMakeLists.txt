add_pooling_library(PoolingTransforms
  InferShapes.cpp

  LINK_LIBS
  PoolingDialect
)
