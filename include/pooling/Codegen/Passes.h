//===- Passes.h - Scheduling and tiling passes ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_PASSES_H
#define POOLING_CODEGEN_PASSES_H

#include "pooling/Codegen/Dialect/Codegen.h"

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

/// The category of the optimisation remarks, for `--remarks-filter`.
constexpr StringLiteral kRemarkCategory = "pooling";

/// A unit attribute on a branch that a tile seldom takes.
constexpr StringLiteral kRareAttrName = "pooling.rare";

#define GEN_PASS_DECL
#include "pooling/Codegen/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_PASSES_H
