add_pooling_library(PoolingTransforms
  InferShapes.cpp
  TilingInterfaceImpl.cpp
  ValueBoundsOpInterfaceImpl.cpp

  LINK_LIBS
  PoolingDialect
)
