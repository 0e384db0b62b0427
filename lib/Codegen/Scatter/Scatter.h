//===- Scatter.h - Recognise gathers that stand for scatters ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_SCATTER_H
#define POOLING_LIB_CODEGEN_SCATTER_SCATTER_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::pooling {

/// A tensor of zeros, in which each value goes to the position that its index
/// names.
struct Scatter {
  /// Reads the scatter off an op that has `kScatterAttrName`. Fails unless the
  /// dimensions that its indices number are adjacent, in any order.
  static FailureOr<Scatter> match(linalg::GenericOp gather);

  linalg::GenericOp gather;
  /// A tensor with an element for each index, or one scalar for all.
  Value values;
  Value indices;
  bool hasSignedIndices = false;
  /// The dimensions that the indices number, major to minor.
  SmallVector<int64_t> dims;

  /// Whether the values for one position add up, as in a gradient. Otherwise
  /// the last in row-major order wins, as in an unpool.
  bool adds = false;
  /// If they add up: the most windows that hold one position, the outermost
  /// pooled dimension, and how many of them overlap along it.
  int64_t overlap = 1, firstAxis = 0, overlapAlongFirstAxis = 1;

  /// Otherwise: the ops that write the winners that `gather` reads, and the
  /// message for an index that is out of range.
  SmallVector<Operation *> winnerOps;
  StringAttr badIndexMessage;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_SCATTER_H
