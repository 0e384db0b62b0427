//===- Addressing.h - Cheap index arithmetic in kernels ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_ADDRESSING_H
#define POOLING_CODEGEN_GPU_ADDRESSING_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

#include <cstdint>

namespace mlir::pooling {

/// The most elements that 32-bit offsets address. An offset then still fits
/// when a constant of this size is split off.
constexpr int64_t kMaxNarrowOffset = int64_t{1} << 30;

/// Returns whether `kernel` is proven to compute the same with an `index` of 32
/// bits. If so, takes the no-wrap flags off the ops that may then wrap.
bool prepareNarrowIndex(gpu::GPUFuncOp kernel);

/// Rewrites each LLVM address `base + f(x)` under `root` to
/// `(base + g(x)) + constant`. LLVM cannot do that itself through the products
/// and sign extensions of a strided access.
void splitConstantOffsets(Operation *root);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_ADDRESSING_H
