add_pooling_executable(pooling-lsp-server pooling-lsp-server.cpp
  LINK_LIBS PoolingOutput PoolingPipelines
  MLIR_LIBS MLIRLspServerLib MLIRRegisterAllDialects MLIRRegisterAllExtensions)
