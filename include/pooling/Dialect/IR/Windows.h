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

/// Describes the windows of `op` as far as its input's type tells; what depends
/// on a dynamic size is unknown.
SmallVector<WindowAxis, 3> getStaticWindowAxes(WindowedOpInterface op);

/// Returns the shape that pooling a tensor of `inputShape` gives, or reports
/// why `axes` and `window` are invalid for it.
FailureOr<SmallVector<int64_t>>
inferPooledShape(function_ref<InFlightDiagnostic()> emitError,
                 ArrayRef<int64_t> inputShape, ArrayRef<int64_t> axes,
                 Attribute window);

/// Returns how far the windows along `axis` reach past the data, as the least
/// high pad with which floor rounding gives the same windows. For explicit pads
/// it is static even if the size is not.
Index getOverhang(Attribute window, const WindowAxis &axis);

/// Returns the low and high pads that `divisor` counts along the pooled axis
/// numbered `axisNumber`. A null or constant divisor counts none.
std::pair<Index, Index> getCountedPads(DivisorAttr divisor,
                                       const WindowAxis &axis,
                                       unsigned axisNumber);

} // namespace mlir::pooling

#endif // POOLING_DIALECT_IR_WINDOWS_H
