//===- Scatter.h - Recognise gathers that stand for scatters ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_SCATTER_H
#define POOLING_LIB_CODEGEN_SCATTER_SCATTER_H

#include "pooling/Window/WindowAxis.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::pooling {

/// A tensor of zeros, to which values go by their indices.
struct Scatter {
  /// The op that gives this tensor.
  linalg::GenericOp last;
  Value values, indices;
  /// The ops with side effects that only the gather needs.
  SmallVector<Operation *> helpers;
  StringAttr badIndexMessage;
};

/// A scatter in which the last of equal indices, in row-major order, wins.
struct UnpoolScatter : Scatter {
  /// Reads the scatter off an op that has `kScatterAttrName`. Fails unless the
  /// dimensions that its indices number are adjacent, in any order.
  static FailureOr<UnpoolScatter> match(linalg::GenericOp gather);

  bool hasSignedIndices = false;
  /// The dimensions that the indices number, major to minor.
  SmallVector<int64_t> dims;
};

/// A scatter in which the values of a position add up.
struct GradientScatter : Scatter {
  /// Reads the scatter off an op that has `kScatterAttrName`.
  static FailureOr<GradientScatter> match(linalg::GenericOp gather);

  /// Returns `last` if it is an elementwise op after the gather, or else null.
  linalg::GenericOp getEpilogue() const {
    return last->getResult(0) == sums ? linalg::GenericOp() : last;
  }

  /// The op with `kTargetsAttrName`.
  linalg::GenericOp targets;
  /// The result of the gather.
  Value sums;
  /// For each dimension, windows without sizes that hold the pool's own.
  SmallVector<WindowAxis, 0> windows;
  unsigned firstAxis = 0;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_SCATTER_H
