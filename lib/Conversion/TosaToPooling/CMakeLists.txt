add_pooling_library(PoolingFromTosa
  LowerTosa.cpp
  TosaToPooling.cpp

  LINK_LIBS
  PoolingDialect
)
