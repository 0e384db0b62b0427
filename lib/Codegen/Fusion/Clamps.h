//===- Clamps.h - A ReLU or another clamp before a pool ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_FUSION_CLAMPS_H
#define POOLING_LIB_CODEGEN_FUSION_CLAMPS_H

#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// Makes the clamps that end the `prologue` of a sliding pool cost less. A
/// prologue runs for every load, which is several times for each output.
void cheapenClamps(RewriterBase &rewriter, const Pool &pool,
                   linalg::GenericOp prologue);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_FUSION_CLAMPS_H
