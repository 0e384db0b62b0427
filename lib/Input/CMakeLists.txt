add_pooling_library(PoolingInput
  Bytecode.cpp
  Input.cpp
  TextLimits.cpp
  VerifierGaps.cpp

  LINK_LIBS
  PoolingRuntime
  PoolingSupport
  ${CMAKE_DL_LIBS}

  MLIR_LIBS
  MLIRBytecodeReader
  MLIRMemRefDialect
  MLIRParser
  MLIRTensorDialect
)
