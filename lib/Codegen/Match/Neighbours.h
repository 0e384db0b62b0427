//===- Neighbours.h - The elementwise ops around a pool ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_MATCH_NEIGHBOURS_H
#define POOLING_LIB_CODEGEN_MATCH_NEIGHBOURS_H

#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// Returns the uses of `tensor` and of its casts, other than for their sizes.
SmallVector<OpOperand *> getReads(Value tensor);

/// Moves the casts of the results of `op` to just after it.
void gatherCasts(Operation *op);

/// Returns a `tensor.empty` with the type and sizes of `tensor`.
Value createEmptyLike(OpBuilder &builder, Value tensor);

/// Whether a tile can compute `op` on vectors, at any position. With
/// `isSpeculated`, `op` also runs on lanes that hold no element.
bool isElementwise(linalg::GenericOp op, bool isSpeculated);

/// Returns the elementwise op that alone consumes the results of `producer`.
linalg::GenericOp matchEpilogue(linalg::GenericOp producer);

/// Whether `read` is by something that may be a pool, and so need no tensor.
bool mayBeReadByPool(OpOperand *read);

/// Whether `op` is a costly function, such as `math.exp`.
bool callsLibrary(Operation &op);

/// Returns the elementwise op that gives the source of `pool`, if it is better
/// computed as taps are read than stored.
linalg::GenericOp matchPrologue(const Pool &pool);

/// Returns the input of the elementwise `op` that has an element for each of
/// its results, or null if all are broadcast.
OpOperand *getFullInput(linalg::GenericOp op);

/// Recognises the reduction of a pool, without the ops around it.
llvm::Expected<Pool> matchReduction(linalg::GenericOp op);

/// Returns a memref of `type` through which the next nest accesses `tensor`.
Value viewAsMemRef(ImplicitLocOpBuilder &b, Value tensor, Type type,
                   bool isWritten = false);

/// Returns the tensor that `memref` holds. No op may overwrite it in place,
/// since later nests read the memref itself, unseen by bufferisation.
Value wrapAsTensor(OpBuilder &builder, Value memref);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_MATCH_NEIGHBOURS_H
