add_pooling_library(PoolingFrameworks
  Descriptors.cpp
  Json.cpp
  Planner.cpp
  ToNNAPI.cpp

  LINK_LIBS
  PoolingDialect
)
