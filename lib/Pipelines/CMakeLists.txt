# What a stack that only wants fast pools links.
add_pooling_library(PoolingGuest
  Codegen.cpp
  TransformOps.cpp

  LINK_LIBS
  PoolingCodegen
  PoolingFromTosa
  PoolingToLinalg
  PoolingTransforms

  MLIR_LIBS
  MLIRTransformDialect
  MLIRTransformDialectInterfaces
)

# An opt tool that registers these pipelines needs all of upstream's dialects too.
add_pooling_library(PoolingPipelines
  CPU.cpp
  CUDA.cpp
  GPU.cpp
  OpenCL.cpp
  Registration.cpp
  ROCm.cpp
  Stages.cpp
  Upstream.cpp
  UsedDialects.cpp
  UsedPasses.cpp

  LINK_LIBS
  PoolingABI
  PoolingCodegen
  PoolingCPU
  PoolingDialect
  PoolingFromTosa
  PoolingGPU
  PoolingGuest
  PoolingNVVM
  PoolingReference
  PoolingROCDL
  PoolingStandalone
  PoolingToLinalg
  PoolingToOpenCL
  PoolingTransforms

  MLIR_LIBS
  MLIRAffineToStandard
  MLIRConvertToLLVMPass
  MLIRFuncDialect
  MLIRGPUTransforms
  MLIRLLVMDialect
  MLIRLinalgTransforms
  MLIRMemRefTransforms
  MLIROptLib
  MLIRReconcileUnrealizedCasts
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
  MLIRRegisterAllPasses
  MLIRSCFToControlFlow
  MLIRTransforms
  MLIRVectorToLLVMPass
)
