//===- Faults.h - Accesses and divisions that may fault ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SUPPORT_FAULTS_H
#define POOLING_CODEGEN_SUPPORT_FAULTS_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {

/// The message of the assertion that a division of sizes has a result.
constexpr StringLiteral kDividedByZero = "a size is divided by zero";

/// Whether the way that `index` is computed keeps it in [0, size).
bool isKnownBelow(Value index, int64_t size);

/// Whether `read`, in the body of a linalg op, runs in every iteration and has
/// a constant or a loop's index as `index`. `assertSizes` then covers that.
bool isPlainIndex(tensor::ExtractOp read, Value index);

/// Whether `op` is a division of scalar integers that may have no result.
bool mayTrap(Operation *op);

/// Builds the condition under which such a division has one.
Value buildHasQuotient(ImplicitLocOpBuilder &b, Operation *op);

/// Whether the integer `value` is computed from one that is wanted. A size does
/// not count as computed from its buffer.
bool dependsOn(Value value, function_ref<bool(Value)> isWanted);

/// Whether `value` is computed from the contents of a tensor or a buffer.
bool dependsOnElements(Value value);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SUPPORT_FAULTS_H
