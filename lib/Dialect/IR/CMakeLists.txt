add_pooling_library(PoolingDialect
  PoolingDialect.cpp

  LINK_LIBS
  PoolingWindow
)
