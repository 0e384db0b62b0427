//===- Neighbours.h - The elementwise ops around a pool ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_ANALYSIS_NEIGHBOURS_H
#define POOLING_LIB_CODEGEN_ANALYSIS_NEIGHBOURS_H

#include "pooling/Codegen/Analysis/Pool.h"

namespace mlir::pooling {

/// Returns the uses of `tensor` and of its casts, other than for their sizes.
SmallVector<OpOperand *> getReads(Value tensor);

/// Returns a `tensor.empty` with the type and sizes of `tensor`.
Value createEmptyLike(OpBuilder &builder, Value tensor);

/// Returns the elementwise op that alone consumes the results of `producer`.
linalg::GenericOp matchEpilogue(linalg::GenericOp producer);

/// Returns the elementwise op that gives the source of `pool`, if it is better
/// computed as taps are read than stored.
linalg::GenericOp matchPrologue(const Pool &pool);

/// Returns the input of the elementwise `op` that has an element for each of
/// its results, or null if all are broadcast.
OpOperand *getFullInput(linalg::GenericOp op);

/// Recognises the reduction of a pool, without the ops around it.
llvm::Expected<Pool> matchReduction(linalg::GenericOp op);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_ANALYSIS_NEIGHBOURS_H
