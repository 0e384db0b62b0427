add_pooling_library(PoolingWindow
  BorderPad.cpp
  Index.cpp
  WindowAxis.cpp

  MLIR_LIBS
  MLIRAffineDialect
  MLIRAnalysis
  MLIRArithDialect
  MLIRArithUtils
  MLIRDialectUtils
  MLIRLinalgDialect
  MLIRPresburger
  MLIRTensorDialect
)
