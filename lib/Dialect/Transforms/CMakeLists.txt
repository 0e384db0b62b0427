add_pooling_library(PoolingTransforms
  InferShapes.cpp
  TilingInterfaceImpl.cpp

  LINK_LIBS
  PoolingDialect
)
