//===- Windows.h - Recover the windows of a reduction -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_MATCH_WINDOWS_H
#define POOLING_LIB_CODEGEN_MATCH_WINDOWS_H

#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// These fill in source, dimensions and next accumulators of a pool whose
/// reduction is set.
llvm::Error matchSlidingWindows(Pool &pool);
llvm::Error matchTableWindows(Pool &pool);

/// Recognises the tables of `dim`, a dimension of the reduction `op`.
std::optional<InverseWindows> matchInverseWindows(linalg::GenericOp op,
                                                  const PoolDim &dim);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_MATCH_WINDOWS_H
