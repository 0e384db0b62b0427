//===- Windows.cpp - From window attributes to window axes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Windows.h"

using namespace mlir;
using namespace mlir::pooling;

/// Reads a list that is empty if all its entries are `omitted`.
static int64_t getEntry(ArrayRef<int64_t> list, unsigned axisNumber,
                        int64_t omitted) {
  return list.empty() ? omitted : list[axisNumber];
}

static WindowAxis getSlidingAxis(SlidingAttr window, const Index &size,
                                 unsigned axisNumber) {
  WindowAxis axis =
      WindowAxis::sliding(size, window.getKernel()[axisNumber],
                          getEntry(window.getStride(), axisNumber, 1),
                          getEntry(window.getDilation(), axisNumber, 1));
  axis.border = window.getBorder();
  if (window.getPadding() != Padding::Explicit)
    return axis.paddedSame(window.getPadding() == Padding::SameEnd);

  axis = axis.padded(getEntry(window.getLow(), axisNumber, 0),
                     getEntry(window.getHigh(), axisNumber, 0));
  if (window.getRounding() != Rounding::Floor)
    axis = axis.roundedUp();
  if (window.getRounding() == Rounding::CeilDrop)
    axis = axis.droppingLastOutside();
  return axis;
}

static WindowAxis getFractionalAxis(FractionalAttr window, const Index &size,
                                    unsigned axisNumber) {
  Index outputSize = window.getSize()[axisNumber];
  if (window.getPlacement() != Placement::Disjoint)
    return WindowAxis::tabulated(size, outputSize,
                                 window.getKernel()[axisNumber]);
  // Floating-point rounding may stretch a window by one cell.
  return WindowAxis::tabulated(size, outputSize,
                               min(ceilDiv(size, outputSize) + 1, size));
}

SmallVector<WindowAxis, 3> pooling::getWindowAxes(Attribute window,
                                                  ArrayRef<Index> pooledSizes) {
  SmallVector<WindowAxis, 3> axes;
  for (auto [number, size] : llvm::enumerate(pooledSizes)) {
    if (auto sliding = dyn_cast<SlidingAttr>(window))
      axes.push_back(getSlidingAxis(sliding, size, number));
    else if (auto fractional = dyn_cast<FractionalAttr>(window))
      axes.push_back(getFractionalAxis(fractional, size, number));
    else if (auto adaptive = dyn_cast<AdaptiveAttr>(window))
      axes.push_back(WindowAxis::adaptive(size, adaptive.getSize()[number]));
    else
      axes.push_back(WindowAxis::global(size));
  }
  return axes;
}

SmallVector<WindowAxis, 3>
pooling::getStaticWindowAxes(WindowedOpInterface op) {
  SmallVector<Index> sizes;
  for (int64_t dim : op.getAxes())
    sizes.push_back(op.getInput().getType().getDimSize(dim));
  return getWindowAxes(op.getWindow(), sizes);
}

Index pooling::getOverhang(Attribute window, const WindowAxis &axis) {
  auto sliding = dyn_cast<SlidingAttr>(window);
  if (!sliding)
    return 0;
  if (axis.inputSize.getConstant())
    return max(axis.highReach(), 0);
  if (sliding.getRounding() == Rounding::Floor)
    return axis.high;
  Index roundingUp = axis.high + axis.stride - 1;
  if (sliding.getRounding() == Rounding::Ceil)
    return roundingUp;
  // With a pad below the extent, every window starts inside the data. A pad of
  // one stride less than `roundingUp` drops exactly one window.
  return max(min(roundingUp, axis.extent() - 1), roundingUp - axis.stride);
}

std::pair<Index, Index> pooling::getCountedPads(DivisorAttr divisor,
                                                const WindowAxis &axis,
                                                unsigned axisNumber) {
  switch (divisor ? divisor.getKind() : DivisorKind::Valid) {
  case DivisorKind::Valid:
  case DivisorKind::Constant:
    return {0, 0};
  case DivisorKind::Padded:
    return {axis.low, axis.high};
  case DivisorKind::Mirrored:
    return {axis.low, axis.low};
  case DivisorKind::Kernel:
    return {axis.low, max(axis.highReach(), 0)};
  case DivisorKind::Counted:
    return {getEntry(divisor.getLow(), axisNumber, 0),
            getEntry(divisor.getHigh(), axisNumber, 0)};
  }
  llvm_unreachable("unknown divisor");
}
