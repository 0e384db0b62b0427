//===- Results.h - From a folded window to a result -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_RESULTS_H
#define LIB_CONVERSION_POOLINGTOLINALG_RESULTS_H

#include "Arithmetic.h"
#include "pooling/Dialect/IR/Pooling.h"

namespace mlir::pooling {

/// Converts a float to the element type of the pool's output, and clamps it.
Value finishFloat(ScalarBuilder &b, PoolOpInterface op, Value value);

/// Divides `sum`, from which the input's zero points have been taken, as the
/// pool's `rescale` says. Returns the clamped element of its output.
Value finishInteger(ScalarBuilder &b, PoolOpInterface op, Bounded sum,
                    Bounded divisor);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_RESULTS_H
