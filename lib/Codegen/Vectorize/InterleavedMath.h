//===- InterleavedMath.h - Hide the latency of functions --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_INTERLEAVEDMATH_H
#define POOLING_LIB_CODEGEN_VECTORIZE_INTERLEAVEDMATH_H

#include "mlir/IR/Operation.h"

namespace mlir::pooling {

/// Whether `expandMath` makes a long chain of ops of `op`.
bool isLongFunction(Operation *op);

/// Expands those functions in a tile's ops, from `first` up to `end`. The
/// chains of up to `numTogether` independent functions take turns.
void expandLongFunctions(Operation *first, Operation *end, size_t numTogether);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_INTERLEAVEDMATH_H
