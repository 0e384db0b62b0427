//===- Shuffle.h - Build a vector from lanes of others ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_BUILDERS_SHUFFLE_H
#define POOLING_LIB_CODEGEN_BUILDERS_SHUFFLE_H

#include "mlir/IR/Builders.h"

namespace mlir::pooling {

/// One lane of a vector, or a scalar. Without either, any value will do.
struct Lane {
  Value vector;
  int64_t index = 0;
};

/// Returns `count` lanes of `vector` from `first` on.
Value sliceLanes(ImplicitLocOpBuilder &b, Value vector, int64_t first,
                 int64_t count);

/// Returns the vector of the `wanted` lanes, at least one of which is given.
Value buildShuffles(ImplicitLocOpBuilder &b, ArrayRef<Lane> wanted);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_BUILDERS_SHUFFLE_H
