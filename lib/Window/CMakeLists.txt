add_pooling_library(PoolingWindow
  Index.cpp
  WindowAxis.cpp
)
