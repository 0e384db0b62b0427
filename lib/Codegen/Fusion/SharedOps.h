//===- SharedOps.h - Elementwise ops with several readers -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_FUSION_SHAREDOPS_H
#define POOLING_LIB_CODEGEN_FUSION_SHAREDOPS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::pooling {

/// Whether each reader of `op`, of which one is a pool, had better compute it
/// again than have it stored.
bool isCheapToRepeat(linalg::GenericOp op);

/// Merges those of `ops` that read each other, or the same pool, into one op
/// with several results, unless a pool lies between them.
void mergeSharedOps(ArrayRef<linalg::GenericOp> ops);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_FUSION_SHAREDOPS_H
