//===- Body.h - Questions about the body of a generic -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_MATCH_BODY_H
#define POOLING_LIB_CODEGEN_MATCH_BODY_H

#include "pooling/Codegen/Match/Pool.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {

/// A unit attribute on a reduction over sliding windows. It promises that no
/// `tensor.extract` in the body leaves its tensor.
inline constexpr StringLiteral kInBoundsAttrName = "pooling.in_bounds";

/// What a value in the body of a generic is computed from.
struct Dependences {
  llvm::SmallBitVector loops;
  bool onAccumulator = false;
  /// Whether it reads anything that is not a constant.
  bool onData = false;
  /// Whether it reads anything but `tap` that differs between iterations.
  bool onMoreThanTap = false;
};

Dependences getDependences(linalg::GenericOp op, Value value, Value tap = {});

/// Whether `value` is the index of `loop`, or the 0 that it has been folded to.
bool isIndexOf(linalg::GenericOp op, Value value, unsigned loop);

/// Returns the conditions that `arith.andi` ops join into `condition`.
SmallVector<Value> getConjuncts(Value condition);

/// Returns the constant that `value` takes given the `known` ones, if any.
Attribute evaluate(Value value, DenseMap<Value, Attribute> &known);

/// Computes `value`, of the body of `op`, again at `b`.
Value recompute(OpBuilder &b, linalg::GenericOp op, Value value,
                IRMapping &copies);

/// Returns the reads at fixed positions that `scalar` is computed from. A tile
/// repeats them, because the host of a GPU cannot read a tensor.
SmallVector<tensor::ExtractOp> findScalarReads(Value scalar);

/// Whether the body of `op` holds a `tensor.extract`.
bool readsByHand(linalg::GenericOp op);

/// Returns the inputs that the body of `op` reads and a reduction loop indexes.
SmallVector<OpOperand *> getTappedInputs(linalg::GenericOp op);

bool haveSameMap(linalg::GenericOp op, ArrayRef<OpOperand *> operands);

/// Whether the body of `op` reads its operands, other than `tap`, at positions
/// that are loop indices.
bool hasPlainOperands(linalg::GenericOp op, Value tap = {});

/// Whether all that `op` reads or writes are indices, or numbers of whole
/// bytes.
bool hasByteSizedElements(linalg::GenericOp op);

/// Returns the first op in `block` that has no vector form, if any. With
/// `isSpeculated`, ops also run for taps that the block would not be run for.
Operation *findUnvectorizableOp(Block &block, bool isSpeculated);

/// Sets `combiner` and `canSkipPadding` of a pool whose windows are known.
void analyzeCombiner(Pool &pool);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_MATCH_BODY_H
