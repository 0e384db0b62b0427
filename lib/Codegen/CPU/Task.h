//===- Task.h - A loop as a function of its own -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_CPU_TASK_H
#define POOLING_LIB_CODEGEN_CPU_TASK_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::pooling {

struct Task {
  func::FuncOp function;
  /// What the kernel passes to `function`: pointers, scalars and vectors.
  SmallVector<Value> operands;
};

/// Moves `op`, which has no results, from its kernel to a new function. The
/// function first takes `parameters`, which `op` may use and which are not
/// among the task's operands. The operands are computed at `builder`.
FailureOr<Task> outlineTask(OpBuilder &builder, SymbolTable &symbols,
                            StringRef name, Operation *op,
                            ValueRange parameters);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_CPU_TASK_H
