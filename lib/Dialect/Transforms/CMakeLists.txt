add_pooling_library(PoolingTransforms
  CanonicalizePools.cpp
  InferShapes.cpp
  TilingInterfaceImpl.cpp
  ValueBoundsOpInterfaceImpl.cpp

  LINK_LIBS
  PoolingDialect

  MLIR_LIBS
  MLIRAffineDialect
  MLIRArithDialect
  MLIRDialectUtils
  MLIRFuncDialect
  MLIRFunctionInterfaces
  MLIRInferTypeOpInterface
  MLIRLinalgDialect
  MLIRRewrite
  MLIRSideEffectInterfaces
  MLIRTensorDialect
  MLIRTransformUtils
  MLIRValueBoundsOpInterface
)
