//===- RowGradient.h - A gradient as two sums -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_ROWGRADIENT_H
#define LIB_CONVERSION_POOLINGTOLINALG_ROWGRADIENT_H

#include "WindowLayout.h"

namespace mlir::pooling {

/// Returns what the current position receives from the window at `output`,
/// whose gradient is `dy`.
using Share =
    function_ref<Value(GenericBuilder &, Value dy, ValueRange output)>;

/// Whether one sum would look up, or add up, the same windows for many rows.
bool suitsRows(const WindowLayout &windows);

/// Returns the gradient of the input, for shares that do not depend on the
/// position. A first sum spreads each row of `grad` along the inner axes, and a
/// second adds up whole rows. Both are computed in `type`.
Value sumGradientByRows(const WindowLayout &windows, Value grad, Type type,
                        Share getShare);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_ROWGRADIENT_H
