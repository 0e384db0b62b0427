//===- ExpandMath.h - Elementary functions without a library ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SUPPORT_EXPANDMATH_H
#define POOLING_CODEGEN_SUPPORT_EXPANDMATH_H

#include "mlir/IR/Builders.h"

namespace mlir::pooling {

/// Builds the result of `op` from arithmetic that every target has for whole
/// vectors, where a maths library would take a call for each lane. Returns
/// null, and builds nothing, unless `op` is a `math.exp`, `log`, `tanh`, `erf`
/// or `powf` of f32, f16 or bf16, or a small constant power of f64.
/// docs/spec.md states the accuracy.
Value expandMath(OpBuilder &builder, Operation *op);

/// Returns about how many instructions `op` takes if it is one of those
/// functions, or else 0.
int64_t estimateExpandedSize(Operation *op);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SUPPORT_EXPANDMATH_H
