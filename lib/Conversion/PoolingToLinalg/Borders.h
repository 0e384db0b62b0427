//===- Borders.h - Windows with a border ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_BORDERS_H
#define LIB_CONVERSION_POOLINGTOLINALG_BORDERS_H

#include "WindowLayout.h"

namespace mlir::pooling {

/// Returns the input, extended by its border so that it holds every tap.
Value padWithBorder(const WindowLayout &windows);

/// Returns how many taps of window `output` read `position`.
Value countReads(GenericBuilder &b, const PooledAxis &axis, Value output,
                 Value position);

/// Returns `term` once for each tap of the window at `output` that reads
/// `position`. For no tap that is 0, even if the term is not finite.
Value repeatPerRead(GenericBuilder &b, ArrayRef<PooledAxis> axes, Value term,
                    ValueRange output, ValueRange position);

/// Returns the index in `space`, as a `type`, of what the current window reads
/// at its tap with the row-major `number`.
Value getIndexOfTap(GenericBuilder &b, const WindowLayout &windows,
                    IndexSpaceAttr space, Type type, Value number);
/// Returns whether the window at `output` reads the current position at that
/// tap.
Value readsOwnPosition(GenericBuilder &b, const WindowLayout &windows,
                       ValueRange output, Value number);

/// Returns the position that a tap at `position` reads.
Value getPositionRead(GenericBuilder &b, const PooledAxis &axis,
                      Value position);

/// Returns windows that span all that those of `axis` read, which must not
/// wrap.
WindowAxis widenByBorder(const PooledAxis &axis);

/// Returns the tables of a gradient. They list, for each position of the input,
/// all windows that read it, each once, and maybe a few others.
AxisTables tabulateReaders(const WindowLayout &windows, const PooledAxis &axis);

/// Returns, as a `type` that `epilogue` reads, the sum of `grad` over all taps
/// that read each position.
Value sumBorderGradient(const WindowLayout &windows, Value grad, Type type,
                        GenericBuilder &epilogue);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_BORDERS_H
