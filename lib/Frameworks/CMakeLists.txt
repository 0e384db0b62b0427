add_pooling_library(PoolingFrameworks
  ACL.cpp
  CANN.cpp
  Json.cpp
  MindSpore.cpp
  MNN.cpp
  Paddle.cpp
  Planner.cpp
  TensorFlow.cpp
  TFLite.cpp
  ToNNAPI.cpp

  LINK_LIBS
  PoolingDialect
)
