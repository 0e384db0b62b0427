//===- Launch.h - Parts of a CUDA kernel ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_LAUNCH_H
#define POOLING_LIB_CODEGEN_TILING_LAUNCH_H

#include "Buffer.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::pooling {

/// Builds a one-dimensional launch, and moves `b` into its body.
gpu::LaunchOp enterLaunch(ImplicitLocOpBuilder &b, const Index &numBlocks,
                          int64_t blockSize);

Buffer addSharedBuffer(ImplicitLocOpBuilder &b, gpu::LaunchOp launch,
                       Type element, ArrayRef<int64_t> shape);

/// Returns the coordinates of the non-negative `number` in a row-major box of
/// `sizes`, and are meaningless if it lies outside.
SmallVector<Index> delinearize(ImplicitLocOpBuilder &b, Index number,
                               ArrayRef<Index> sizes);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_LAUNCH_H
