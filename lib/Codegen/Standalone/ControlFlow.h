//===- ControlFlow.h - Rewriting structured control flow --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_STANDALONE_CONTROLFLOW_H
#define POOLING_LIB_CODEGEN_STANDALONE_CONTROLFLOW_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace mlir::pooling {

/// Returns the terminators of the regions of `op`, in order.
SmallVector<Operation *, 2> getTerminators(Operation *op);

/// Maps each operand that the region branch op `op` or one of its terminators
/// forwards to the block arguments and results that receive it.
RegionBranchSuccessorMapping getForwarding(Operation *op);

/// Returns the operands of `op` and of its terminators that are not forwarded:
/// loop bounds and conditions.
SmallVector<Value> getControlOperands(Operation *op);

/// Creates an op with the name and attributes of `op`, and with empty regions.
Operation *createLike(OpBuilder &builder, Operation *op, ValueRange operands,
                      TypeRange resultTypes);

/// Creates a copy of `op` with other result types, and moves the regions to it.
Operation *moveRegionsToLike(OpBuilder &builder, Operation *op,
                             TypeRange resultTypes);

/// Replaces a choice between two whole tensors or buffers by an `scf.if`.
void replaceByBranch(arith::SelectOp select);

/// Makes a region branch op forward each value as any number of other values,
/// its parts. Unlike a 1:N `TypeConverter`, a subclass sees all operands of a
/// branch at once, and which successor inputs they are forwarded to.
class ForwardedValueConverter {
public:
  virtual ~ForwardedValueConverter() = default;

  /// Replaces `op` by a converted op, and returns that.
  Operation *convert(Operation *op) const;

private:
  virtual SmallVector<Type> getPartTypes(Type type) const = 0;
  /// Returns the parts of all `operands`, which one branch point forwards to
  /// `inputs`. The insertion point is just before that branch point.
  virtual SmallVector<Value> split(ImplicitLocOpBuilder &b, ValueRange operands,
                                   ValueRange inputs) const = 0;
  /// Returns the replacement of the successor input `input`.
  virtual Value join(ImplicitLocOpBuilder &b, Value input,
                     ValueRange parts) const = 0;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_STANDALONE_CONTROLFLOW_H
