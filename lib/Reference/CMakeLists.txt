add_pooling_library(PoolingReference
  Elements.cpp
  Folding.cpp
  Interpreter.cpp
  Inverses.cpp
  Pools.cpp
  Rescale.cpp
  TensorOps.cpp
  Windows.cpp

  LINK_LIBS
  PoolingDialect

  MLIR_LIBS
  MLIRArithDialect
  MLIRControlFlowDialect
  MLIRDialectUtils
  MLIRFuncDialect
  MLIRLinalgDialect
  MLIRMathDialect
  MLIRTensorDialect
)
