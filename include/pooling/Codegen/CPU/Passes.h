//===- Passes.h - Passes of the CPU back end --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_CPU_PASSES_H
#define POOLING_CODEGEN_CPU_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

/// Marks a module whose loops have become tasks, which no device can run.
constexpr StringLiteral kHasTasksAttrName = "pooling.has_tasks";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/CPU/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_CPU_PASSES_H
