add_pooling_library(PoolingFrameworks
  ACL.cpp
  CANN.cpp
  Element.cpp
  Json.cpp
  MindSpore.cpp
  MNN.cpp
  Paddle.cpp
  Plan.cpp
  Planner.cpp
  TensorFlow.cpp
  TFLite.cpp
  ToNNAPI.cpp

  LINK_LIBS
  PoolingDialect

  MLIR_LIBS
  MLIRArithDialect
  MLIRAsmParser
  MLIRControlFlowDialect
  MLIRLinalgDialect
  MLIRMathDialect
  MLIRTensorDialect
)
