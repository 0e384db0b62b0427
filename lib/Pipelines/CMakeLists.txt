add_pooling_library(PoolingPipelines
  Registration.cpp

  LINK_LIBS
  PoolingCodegen
  PoolingDialect
)
