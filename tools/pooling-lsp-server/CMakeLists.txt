add_pooling_tool(pooling-lsp-server poolingLspServerMain pooling-lsp-server.cpp
  LINK_LIBS PoolingOutput PoolingPipelines
  MLIR_LIBS MLIRLspServerLib)
