//===- Passes.h - Passes for code around pools ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_STANDALONE_PASSES_H
#define POOLING_CODEGEN_STANDALONE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/Standalone/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_STANDALONE_PASSES_H
