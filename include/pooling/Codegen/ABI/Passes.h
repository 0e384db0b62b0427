//===- Passes.h - Passes that implement the C ABI ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_ABI_PASSES_H
#define POOLING_CODEGEN_ABI_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

/// The name of a module's `PoolingModule` unless another is asked for.
constexpr StringLiteral kDefaultModuleSymbol = "pooling_module";

/// Marks a load or a store that was a `tensor.extract` or `tensor.insert`, for
/// `pooling-guard-accesses`. The accesses of a pool's nest are in bounds.
constexpr StringLiteral kNeedsGuardAttrName = "pooling.needs_guard";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/ABI/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ABI_PASSES_H
