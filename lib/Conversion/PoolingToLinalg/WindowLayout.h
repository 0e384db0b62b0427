//===- WindowLayout.h - Where the windows of one op lie ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_WINDOWLAYOUT_H
#define LIB_CONVERSION_POOLINGTOLINALG_WINDOWLAYOUT_H

#include "Checks.h"
#include "GenericBuilder.h"
#include "IndexSpace.h"
#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Window/WindowAxis.h"

namespace mlir::pooling {

/// The windows along one of an op's `axes`.
struct PooledAxis : WindowAxis {
  /// Its position in `axes`, and the dimension that it pools.
  unsigned number;
  int64_t dim;
  /// How far windows reach past the data; a bound on it for a dynamic size.
  Index overhang;
  /// Whether some window might have no valid tap.
  bool mayBeEmpty;

  bool isStatic() const { return inputSize.getConstant().has_value(); }
  bool hasGaps() const { return dilation > 1 && !kernel.is(1); }
};

/// Returns whether a window has a tap this far from its start, if it spans
/// that.
Value isOnTap(GenericBuilder &b, const PooledAxis &axis, Value distance);

/// Windows along the dimension `dim`, listed one by one.
struct AxisTables {
  int64_t dim;
  Table start, length;
  Index maxLength;
  /// If set, positions from this one on start again from 0.
  std::optional<Index> period = std::nullopt;
};

/// The windows of an op, with its dynamic sizes as IR.
class WindowLayout {
public:
  /// Also emits the checks that the windows fit the input.
  WindowLayout(ImplicitLocOpBuilder &builder, WindowedOpInterface op,
               Value samples = {});

  Type getElementType() const { return input.getType().getElementType(); }
  Shape getKernel() const;
  /// Whether each window is the one element at its own position.
  bool isElementwise() const;
  bool mayHaveEmptyWindows() const;
  /// Returns the border of the axes that have one.
  Border getBorder() const;
  bool hasBorder() const { return getBorder() != Border::None; }
  const PooledAxis *findAxis(int64_t dim) const;

  /// Returns the space that `attr` names, after checking that indices of `type`
  /// can number it. Within a window, the coordinates are the numbers of taps.
  IndexSpace getIndexSpace(IndexSpaceAttr attr, Type type) const;

  /// At stride 1, the outputs whose windows hold an input are a sliding window
  /// too. Returns those windows over `outputs`, if they have no negative pads.
  std::optional<WindowLayout> getMirrored(Value outputs) const;

  /// Lists adaptive or fractional windows, for each output.
  ArrayRef<AxisTables> getTables() const;
  /// Lists the outputs whose windows may hold it, for each input position.
  SmallVector<AxisTables> getInverseTables() const;
  /// Lists `getRange(i)` along `axis`, for each `i` below `size`.
  AxisTables
  tabulateRanges(const PooledAxis &axis, const Index &size,
                 const Index &maxLength,
                 function_ref<IndexRange(const Index &)> getRange) const;

  /// Returns where the window of the current output starts along `axis`.
  Value getStart(GenericBuilder &b, const PooledAxis &axis, Type type) const;
  /// Returns, as a `type`, the number of taps that `divisor` counts in the
  /// window of the current output, or of the one at `output`. A null `divisor`
  /// counts the valid taps.
  Value countTaps(GenericBuilder &b, DivisorAttr divisor, Type type,
                  ValueRange output = {}) const;
  /// Returns what `divisor` divides that window by.
  Value getDivisor(GenericBuilder &b, DivisorAttr divisor, Type type,
                   ValueRange output = {}) const;
  /// Whether it divides all windows by the same.
  bool isUniform(DivisorAttr divisor) const;

  ImplicitLocOpBuilder &builder;
  Checks checks;
  TypedValue<RankedTensorType> input;
  Attribute window;
  Shape inputShape, outputShape;
  SmallVector<PooledAxis, 3> axes;
  /// Whether the op has a schedule, which describes one reduction.
  bool isScheduled;

private:
  AxisTables getFractionalTables(const PooledAxis &axis) const;
  AxisTables getInverseFractionalTables(const PooledAxis &axis) const;
  void checkFractional() const;

  Value samples;
  /// Made on first use, for the reduction and the epilogue to share.
  mutable SmallVector<AxisTables> tables;
};

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_WINDOWLAYOUT_H
