//===- Reductions.h - The forms of a reduction over windows -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_REDUCTIONS_H
#define LIB_CONVERSION_POOLINGTOLINALG_REDUCTIONS_H

#include "WindowLayout.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::pooling {

/// Returns the next values of the accumulators, given a tap's position.
using PositionCombiner = function_ref<SmallVector<Value>(
    GenericBuilder &, ValueRange position, ValueRange accumulators)>;

/// Reduces into a tensor of `shape` for each of `starts`, over windows that
/// tables describe.
SmallVector<Value> reduceOverTables(ImplicitLocOpBuilder &builder,
                                    ArrayRef<Index> shape,
                                    ArrayRef<AxisTables> axes,
                                    ArrayRef<TypedAttr> starts,
                                    PositionCombiner combine);

/// Returns the next values of the accumulators, given a tap.
using TapCombiner = function_ref<SmallVector<Value>(GenericBuilder &, Value tap,
                                                    ValueRange accumulators)>;

/// Reduces each window of the input, in whichever form suits the windows. The
/// taps may include `pad`, which must not change an accumulator.
SmallVector<Value> reduceWindows(const WindowLayout &windows, TypedAttr pad,
                                 ArrayRef<TypedAttr> starts,
                                 TapCombiner combine);

/// A reduction with one accumulator, whose taps may come in any order.
struct Fold {
  arith::AtomicRMWKind kind;
  TypedAttr start;
  TypedAttr pad;
  /// Maps a tap to the accumulator's type. If null, taps are just converted.
  std::function<Value(ScalarBuilder &, Value)> transform;

  Value getTerm(ScalarBuilder &b, Value tap, bool isUnsigned) const;
};

/// Folds each window of the input, and returns the result as `epilogue` reads
/// it.
Value foldWindows(const WindowLayout &windows, const Fold &fold,
                  GenericBuilder &epilogue);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_REDUCTIONS_H
