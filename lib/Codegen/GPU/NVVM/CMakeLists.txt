add_pooling_library(PoolingNVVM
  ConvertKernelsToNVVM.cpp
  ExpandCountDivisions.cpp
  SerializeKernels.cpp
  Toolkit.cpp

  LINK_LIBS
  PoolingGPU
  PoolingSupport

  MLIR_LIBS
  MLIRArithDialect
  MLIRArithUtils
  MLIRControlFlowDialect
  MLIRGPUDialect
  MLIRGPUToLLVMIRTranslation
  MLIRGPUToNVVMTransforms
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRLLVMToLLVMIRTranslation
  MLIRMathDialect
  MLIRMemRefDialect
  MLIRNVVMDialect
  MLIRNVVMTarget
  MLIRNVVMToLLVMIRTranslation
  MLIRTargetLLVM
  MLIRTargetLLVMIRExport
  MLIRUBDialect
  MLIRVectorDialect

  LLVM_COMPONENTS
  Core
)
