//===- Interpreter.h - The reference interpreter ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Runs ops as docs/spec.md defines them. It shares no index arithmetic with the
// compiler, so that agreement between the two is evidence.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_REFERENCE_INTERPRETER_H
#define POOLING_REFERENCE_INTERPRETER_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinTypes.h"

#include <vector>

namespace mlir::pooling {

/// A tensor of static shape, with its elements dense and in row-major order.
struct Tensor {
  RankedTensorType type;
  std::vector<char> bytes;
};

/// Calls `function`, which takes and returns tensors. Besides pooling ops it
/// may hold what importers put around them: constants, pads, transposes,
/// reshapes, slices, arithmetic on sizes, and elementwise casts, float
/// arithmetic, max and min.
///
/// Any other op, arguments of the wrong type, sizes that make an op invalid and
/// indices out of range are reported as diagnostics.
FailureOr<SmallVector<Tensor>> interpret(func::FuncOp function,
                                         ArrayRef<Tensor> arguments);

} // namespace mlir::pooling

#endif // POOLING_REFERENCE_INTERPRETER_H
