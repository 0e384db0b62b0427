//===- Passes.h - Passes that all targets share -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_HOST_PASSES_H
#define POOLING_CODEGEN_HOST_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

/// The name of a module's `PoolingModule` unless another is asked for.
constexpr StringLiteral kDefaultModuleSymbol = "pooling_module";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/Host/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_HOST_PASSES_H
