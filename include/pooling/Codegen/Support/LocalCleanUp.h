//===- LocalCleanUp.h - Tidy only a pass's own ops --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SUPPORT_LOCALCLEANUP_H
#define POOLING_CODEGEN_SUPPORT_LOCALCLEANUP_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::pooling {

/// Rewrites each `tensor.dim` of a result of `ops` in terms of their operands,
/// so that no size keeps one of them alive.
void resolveResultSizes(ArrayRef<Operation *> ops);

/// Folds the ops in the regions of `op`, and erases the dead ones.
void foldBody(Operation *op);

/// Erases those of `ops` that are dead, and then whatever only they used.
void eraseIfDead(ArrayRef<Operation *> ops);

/// Tells the ops that a pass creates from those that it found, so that it can
/// tidy its own without touching the host's. None of the ops that it found may
/// be erased meanwhile.
class NewOps {
public:
  explicit NewOps(Operation *root);

  /// Folds the new ops, composes their affine maps, resolves their sizes, and
  /// erases the dead ones.
  void simplify() const;

private:
  Operation *root;
  DenseSet<Operation *> found;
};

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SUPPORT_LOCALCLEANUP_H
