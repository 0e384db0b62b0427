//===- Passes.h - Passes for unpool and max gradients -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SCATTER_PASSES_H
#define POOLING_CODEGEN_SCATTER_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/Scatter/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SCATTER_PASSES_H
