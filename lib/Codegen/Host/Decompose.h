//===- Decompose.h - Ops that have no direct lowering -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_HOST_DECOMPOSE_H
#define POOLING_LIB_CODEGEN_HOST_DECOMPOSE_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::pooling {

/// Replaces `op` by simpler ones if bufferisation or a later stage would not
/// take it as it is. Fails, with an error, if it is past a limit.
LogicalResult decompose(RewriterBase &rewriter, Operation *op);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_HOST_DECOMPOSE_H
