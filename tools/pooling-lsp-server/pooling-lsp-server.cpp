//===- pooling-lsp-server.cpp - MLIR's language server, with our dialects -===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Help.h"
#include "Tools.h"

#include "pooling/Pipelines/Registration.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

int poolingLspServerMain(int argc, char **argv) {
  mlir::pooling::prepareHelp(R"(
  An editor starts this program. In the settings of VS Code's MLIR extension:
  "mlir.server_path": "pooling-lsp-server"
)");
  mlir::DialectRegistry registry;
  mlir::pooling::registerUpstreamDialects(registry);
  mlir::pooling::registerDialects(registry);
  return llvm::failed(mlir::MlirLspServerMain(argc, argv, registry));
}
