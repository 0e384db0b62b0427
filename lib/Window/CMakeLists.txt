add_pooling_library(PoolingWindow
  Index.cpp
  WindowAxis.cpp

  MLIR_LIBS
  MLIRAffineDialect
  MLIRArithDialect
  MLIRArithUtils
  MLIRDialectUtils
  MLIRLinalgDialect
)
