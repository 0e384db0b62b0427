add_pooling_library(PoolingFromTosa
  LowerTosa.cpp
  TosaToPooling.cpp

  LINK_LIBS
  PoolingDialect

  MLIR_LIBS
  MLIRFunctionInterfaces
  MLIRQuantDialect
  MLIRRewrite
  MLIRTensorDialect
  MLIRTosaDialect
  MLIRTosaToArith
  MLIRTosaToLinalg
  MLIRTosaToSCF
  MLIRTosaToTensor
  MLIRTosaTransforms
  MLIRTransformUtils
  MLIRTransforms
)
