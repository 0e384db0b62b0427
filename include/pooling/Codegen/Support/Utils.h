//===- Utils.h - Small helpers on any IR ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SUPPORT_UTILS_H
#define POOLING_CODEGEN_SUPPORT_UTILS_H

#include "mlir/IR/Operation.h"

namespace mlir::pooling {

/// Returns whether `isWanted` accepts `root` or an op nested in it.
bool containsOp(Operation *root, function_ref<bool(Operation *)> isWanted);

/// Erases the ops under `root` that have no effect and no live user. Unlike the
/// canonicaliser, this leaves all other ops as they are.
void eraseDeadOps(Operation *root);

/// Lowers `root` and all ops under it that are affine.
LogicalResult lowerAffine(Operation *root);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SUPPORT_UTILS_H
