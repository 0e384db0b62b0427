//===- Windows.h - From window attributes to window axes --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_WINDOWS_H
#define POOLING_DIALECT_IR_WINDOWS_H

#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Window/WindowAxis.h"

#include <utility>

namespace mlir::pooling {

/// Describes a valid window attribute along each pooled axis, given the input's
/// sizes along them. Samples place fractional windows, so for those only the
/// sizes and `kernel`, a bound on their lengths, are meaningful.
SmallVector<WindowAxis, 3> getWindowAxes(Attribute window,
                                         ArrayRef<Index> pooledSizes);

/// Returns the low and high pads that `divisor` counts along the pooled axis
/// numbered `axisNumber`. A null or constant divisor counts none.
std::pair<Index, Index> getCountedPads(DivisorAttr divisor,
                                       const WindowAxis &axis,
                                       unsigned axisNumber);

} // namespace mlir::pooling

#endif // POOLING_DIALECT_IR_WINDOWS_H
