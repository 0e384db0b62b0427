add_pooling_library(PoolingCompiler
  Buffers.cpp
  BuildID.cpp
  CacheEntry.cpp
  Compilation.cpp
  CUDATargets.cpp
  DeviceExecutable.cpp
  Linker.cpp
  LoadedModule.cpp
  ModuleTable.cpp
  NativeExecutable.cpp
  OpenCLTarget.cpp
  Orders.cpp
  RandomData.cpp
  ReferenceExecutable.cpp
  ROCmTargets.cpp
  Source.cpp
  Targets.cpp
  TestBench.cpp
  Tuner.cpp

  LINK_LIBS
  PoolingCodegen
  PoolingCuda
  PoolingEmulator
  PoolingHip
  PoolingInput
  PoolingOpenCL
  PoolingPipelines
  PoolingReference
  PoolingRuntime
  PoolingSupport

  MLIR_LIBS
  MLIRArithDialect
  MLIRBuiltinToLLVMIRTranslation
  MLIRBytecodeWriter
  MLIRDialectUtils
  MLIRFuncDialect
  MLIRGPUDialect
  MLIRGPUToLLVMIRTranslation
  MLIRLLVMToLLVMIRTranslation
  MLIRLinalgDialect
  MLIRNVVMToLLVMIRTranslation
  MLIRParser
  MLIRROCDLToLLVMIRTranslation
  MLIRTargetLLVMIRExport
  MLIRTensorDialect

  LLVM_COMPONENTS
  Core
  Object
  OrcJIT
  TargetParser
)
# The disk cache tells builds apart by this.
target_link_options(PoolingCompiler INTERFACE LINKER:--build-id)
