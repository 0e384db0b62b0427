//===- ControlFlow.h - Loops and branches around kernels --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_STANDALONE_CONTROLFLOW_H
#define POOLING_LIB_CODEGEN_STANDALONE_CONTROLFLOW_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::pooling {

/// Values that an op passes into, between or out of its regions. They are the
/// last operands of each of `senders`, and arrive as the last arguments of
/// `block`, as the op's results, or as both.
struct Flow {
  size_t size;
  SmallVector<Operation *, 2> senders;
  Block *block;
  bool givesResults;

  MutableArrayRef<OpOperand> getSent(Operation *sender) const {
    return sender->getOpOperands().take_back(size);
  }
  /// Returns the values that number `index` of those sent arrives as.
  SmallVector<Value, 2> getReceivers(Operation *op, size_t index) const;
};

/// Returns the flows of `op`, which is control flow, in the order they occur.
SmallVector<Flow, 2> getFlows(Operation *op);

/// Whether `type` is a buffer that an address alone does not describe.
bool isIrregular(Type type);

/// Whether `op` allocates, or it or control flow in it passes on an irregular
/// buffer.
bool needsOwnBuffers(Operation *op);

/// Creates an op of the kind of `op`, with empty regions.
Operation *createLike(OpBuilder &builder, Operation *op, ValueRange operands,
                      TypeRange resultTypes);

/// Creates `op` again with other results, and hands its regions over.
Operation *moveRegionsToLike(OpBuilder &builder, Operation *op,
                             TypeRange resultTypes);

/// Replaces a choice between two whole tensors or buffers by an `scf.if`.
void replaceByBranch(arith::SelectOp select);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_STANDALONE_CONTROLFLOW_H
