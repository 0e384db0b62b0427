add_pooling_library(PoolingROCDL
  AssembleCodeObjects.cpp
  Chips.cpp
  ConvertKernelsToROCDL.cpp

  LINK_LIBS
  PoolingGPU
  PoolingSupport

  MLIR_LIBS
  MLIRAMDGPUToROCDL
  MLIRArithDialect
  MLIRControlFlowDialect
  MLIRGPUDialect
  MLIRGPUToLLVMIRTranslation
  MLIRGPUToROCDLTransforms
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRLLVMToLLVMIRTranslation
  MLIRROCDLDialect
  MLIRROCDLTarget
  MLIRROCDLToLLVMIRTranslation
  MLIRTargetLLVM
  MLIRTargetLLVMIRExport
  MLIRUBDialect
  MLIRVectorDialect

  LLVM_COMPONENTS
  Core
  Target
  TargetParser
  TransformUtils
)
