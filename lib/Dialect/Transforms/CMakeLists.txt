add_pooling_library(PoolingTransforms
  CanonicalizePools.cpp
  InferShapes.cpp
  TilingInterfaceImpl.cpp
  ValueBoundsOpInterfaceImpl.cpp

  LINK_LIBS
  PoolingDialect
)
