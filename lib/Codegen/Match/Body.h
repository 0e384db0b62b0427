//===- Body.h - Questions about the body of a generic -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_MATCH_BODY_H
#define POOLING_LIB_CODEGEN_MATCH_BODY_H

#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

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

/// Whether the body of `op` reads its operands, other than `tap`, at positions
/// that are loop indices.
bool hasPlainOperands(linalg::GenericOp op, Value tap = {});

/// Whether the operands of `op` hold indices, or numbers of whole bytes.
bool hasByteSizedElements(linalg::GenericOp op);

/// Returns the first op in `block` that has no vector form, if any. With
/// `isSpeculated`, ops also run for taps that the block would not be run for.
Operation *findUnvectorizableOp(Block &block, bool isSpeculated);

/// Sets `combiner` and `canSkipPadding` of a pool whose windows are known.
void analyzeCombiner(Pool &pool);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_MATCH_BODY_H
