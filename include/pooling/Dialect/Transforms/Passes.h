//===- Passes.h - Passes on pooling ops -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_TRANSFORMS_PASSES_H
#define POOLING_DIALECT_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Dialect/Transforms/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_DIALECT_TRANSFORMS_PASSES_H
