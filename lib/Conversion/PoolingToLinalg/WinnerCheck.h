//===- WinnerCheck.h - Checking the indices of a gradient -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_WINNERCHECK_H
#define LIB_CONVERSION_POOLINGTOLINALG_WINNERCHECK_H

#include "WindowLayout.h"

namespace mlir::pooling {

/// Reports at run time each index of `op` that names no valid tap of its
/// window. The gradient itself only compares indices, and would drop those.
///
/// With `findsTargets`, returns the tensor that `kTargetsAttrName` describes.
Value checkWinners(const WindowLayout &windows, SelectGradOp op,
                   const IndexSpace &space, bool findsTargets);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_WINNERCHECK_H
