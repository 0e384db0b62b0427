add_pooling_library(PoolingGPU
  AlignKernels.cpp
  ConvertLaunchesToCalls.cpp
  MapLoopsToLaunches.cpp
  OutlineKernels.cpp

  LINK_LIBS
  PoolingABI

  MLIR_LIBS
  MLIRArithDialect
  MLIRArithUtils
  MLIRControlFlowDialect
  MLIRDataLayoutInterfaces
  MLIRDialectUtils
  MLIRFuncDialect
  MLIRFunctionInterfaces
  MLIRGPUDialect
  MLIRGPUTransforms
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRSCFDialect
  MLIRSideEffectInterfaces
  MLIRTransformUtils
  MLIRVectorDialect
)
