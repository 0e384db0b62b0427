add_pooling_library(PoolingDialect
  PoolingDialect.cpp
  Windows.cpp

  LINK_LIBS
  PoolingWindow
)
