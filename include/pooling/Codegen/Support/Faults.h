//===- Faults.h - Accesses and divisions that may fault ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SUPPORT_FAULTS_H
#define POOLING_CODEGEN_SUPPORT_FAULTS_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {

/// The message of the assertion that a division of sizes does not trap.
constexpr StringLiteral kDividedByZero = "a size is divided by zero";

/// Whether integer range inference proves that `index` lies in [0, size).
bool isKnownBelow(Value index, int64_t size);

/// Whether `read`, in the body of a linalg op, runs in every iteration and has
/// a constant or a loop's index as `index`. `assertSizes` then covers that.
bool isPlainIndex(tensor::ExtractOp read, Value index);

/// Whether `op` is a scalar integer division that may divide by 0 or overflow.
bool mayTrap(Operation *op);

/// Builds the condition that the division `op` does neither.
Value buildHasQuotient(ImplicitLocOpBuilder &b, Operation *op);

/// Whether `isWanted` accepts a value in the backward slice of `value`. The
/// slice stops at `tensor.dim` and `memref.dim`.
bool dependsOn(Value value, function_ref<bool(Value)> isWanted);

/// Whether `value` is computed from the contents of a tensor or a buffer.
bool dependsOnElements(Value value);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SUPPORT_FAULTS_H
