//===- Geometry.cpp - The canonical form of windows -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Geometry.h"

#include "../ShapeInference.h"
#include "pooling/Window/SizeList.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

//===----------------------------------------------------------------------===//
// From attributes to explicit axes
//===----------------------------------------------------------------------===//

/// Adaptive windows have one step and one length if the division leaves 0, when
/// they tile the input, or 1, when neighbours share a cell.
static FailureOr<WindowAxis> getAdaptiveAsSliding(const WindowAxis &axis) {
  std::optional<int64_t> inputs = axis.inputSize.getConstant();
  int64_t outputs = axis.outputSize.getStatic();
  if (!inputs || *inputs < outputs || *inputs % outputs > 1)
    return failure();
  int64_t stride = *inputs / outputs;
  return WindowAxis::sliding(*inputs, stride + *inputs % outputs, stride, 1);
}

FailureOr<ExplicitAxes>
pooling::detail::getExplicitAxes(WindowedOpInterface op) {
  if (isa<FractionalAttr>(op.getWindow()))
    return failure();
  DivisorAttr divisor = op.getDivisorAttr();

  ExplicitAxes axes;
  for (auto [number, stated] : llvm::enumerate(getStaticWindowAxes(op))) {
    FailureOr<WindowAxis> axis =
        stated.isAdaptive() ? getAdaptiveAsSliding(stated) : stated;
    if (failed(axis))
      return failure();
    Index low = axis->low, high = getOverhang(op.getWindow(), *axis);
    if (!(axis->kernel + low + high).getConstant())
      return failure();
    auto [countedLow, countedHigh] =
        axis->hasBorder() ||
                (divisor && divisor.getKind() == DivisorKind::Kernel)
            ? std::pair(low, high)
            : getCountedPads(divisor, *axis, number);
    axes.push_back({axis->padded(low, high), min(countedLow, low),
                    min(countedHigh, high)});
  }
  return axes;
}

//===----------------------------------------------------------------------===//
// From explicit axes to attributes
//===----------------------------------------------------------------------===//

static DivisorAttr getDivisor(MLIRContext *context, DivisorKind kind,
                              int64_t value = 0) {
  return DivisorAttr::get(context, kind, /*low=*/{}, /*high=*/{}, value);
}

static bool isPowerMean(Operation *op) { return isa<LpOp, LpGradOp>(op); }

/// Whether `op` divides by a number of taps, rather than by a constant or not
/// at all.
static bool countsTaps(WindowedOpInterface op) {
  if (DivisorAttr divisor = op.getDivisorAttr())
    return divisor.getKind() != DivisorKind::Constant;
  return isa<AvgOp, AvgGradOp>(op);
}

/// Returns how `op` states that it counts the valid taps.
static DivisorAttr getValidDivisor(WindowedOpInterface op) {
  return isPowerMean(op) ? getDivisor(op.getContext(), DivisorKind::Valid)
                         : DivisorAttr();
}

/// Whether `op` divides by the constant `count`.
static bool dividesBy(WindowedOpInterface op, const Index &count) {
  return op.getDivisorAttr() && !countsTaps(op) &&
         count.is(op.getDivisorAttr().getValue());
}

static bool isPadded(const ExplicitAxis &axis) {
  return !axis.windows.low.is(0) || !axis.windows.high.is(0);
}

/// Gives the parameters that no window depends on their least values.
static ExplicitAxis minimize(ExplicitAxis axis) {
  WindowAxis &windows = axis.windows;
  if (windows.kernel.is(1))
    windows.dilation = 1;
  if (std::optional<int64_t> reach = windows.highReach().getConstant()) {
    windows.high = max(*reach, 0);
    if (windows.outputSize.is(1))
      windows.stride = std::max<int64_t>(1 - *reach, 1);
  }
  axis.countedHigh = min(axis.countedHigh, windows.high);
  if (!isPadded(axis))
    windows.border = Border::None;
  return axis;
}

static bool hasBorder(const ExplicitAxis &axis) {
  return axis.windows.hasBorder();
}

/// Whether the border gives each window only elements that it holds anyway.
static bool onlyRepeatsTaps(const ExplicitAxis &axis) {
  const WindowAxis &windows = axis.windows;
  if (!windows.hasBorder())
    return true;
  int64_t depth = max(windows.low, windows.high).getStatic() *
                  (windows.border == Border::Reflect ? 2 : 1);
  return windows.border != Border::Wrap && windows.dilation == 1 &&
         depth < windows.kernel.getStatic();
}

/// Whether there is one window, and its valid taps are the whole axis.
static bool coversInput(const ExplicitAxis &axis) {
  const WindowAxis &windows = axis.windows;
  return windows.outputSize.is(1) && !windows.hasBorder() &&
         windows.countTaps(0).is(windows.inputSize.getStatic());
}

static Geometry getGlobalGeometry(WindowedOpInterface op,
                                  ArrayRef<ExplicitAxis> axes) {
  MLIRContext *context = op.getContext();
  Geometry geometry = Geometry::of(op);
  geometry.window = GlobalAttr::get(context);
  if (geometry.indexSpace && geometry.indexSpace.isWithinWindow())
    geometry.indexSpace = IndexSpaceAttr::get(context, op.getAxes());

  Index valid = 1, counted = 1;
  for (const ExplicitAxis &axis : axes) {
    valid = valid * axis.windows.inputSize;
    counted =
        counted * axis.windows.countTaps(0, axis.countedLow, axis.countedHigh);
  }
  if (countsTaps(op) && !counted.is(valid.getStatic()))
    geometry.divisor =
        getDivisor(context, DivisorKind::Constant, counted.getStatic());
  else if (countsTaps(op) || dividesBy(op, valid))
    geometry.divisor = getValidDivisor(op);
  return geometry;
}

static DivisorAttr getSlidingDivisor(WindowedOpInterface op,
                                     ArrayRef<ExplicitAxis> axes) {
  Index taps = 1;
  SmallVector<int64_t> low, high;
  bool countsAllPads = true;
  for (const ExplicitAxis &axis : axes) {
    taps = taps * axis.windows.kernel;
    low.push_back(axis.countedLow.getStatic());
    high.push_back(axis.countedHigh.getStatic());
    countsAllPads &=
        axis.windows.low.is(low.back()) && axis.windows.high.is(high.back());
  }

  if (!countsTaps(op) && !dividesBy(op, taps))
    return op.getDivisorAttr();
  if (llvm::none_of(axes, isPadded) || llvm::any_of(axes, hasBorder))
    return getValidDivisor(op);
  if (!countsTaps(op) || countsAllPads)
    return getDivisor(op.getContext(), DivisorKind::Kernel);
  if (omitIfAll(0, low).empty() && omitIfAll(0, high).empty())
    return getValidDivisor(op);
  return DivisorAttr::get(op.getContext(), DivisorKind::Counted,
                          omitIfAll(0, low), omitIfAll(0, high), /*value=*/0);
}

static SlidingAttr getSlidingWindow(MLIRContext *context,
                                    ArrayRef<ExplicitAxis> axes) {
  SmallVector<int64_t> kernel, stride, dilation, low, high;
  Border border = Border::None;
  for (const ExplicitAxis &axis : axes) {
    border = std::max(border, axis.windows.border);
    kernel.push_back(axis.windows.kernel.getStatic());
    stride.push_back(axis.windows.stride);
    dilation.push_back(axis.windows.dilation);
    low.push_back(axis.windows.low.getStatic());
    high.push_back(axis.windows.high.getStatic());
  }
  return SlidingAttr::get(context, kernel, omitIfAll(1, stride),
                          omitIfAll(1, dilation), omitIfAll(0, low),
                          omitIfAll(0, high), Padding::Explicit,
                          Rounding::Floor, border);
}

//===----------------------------------------------------------------------===//
// Geometry
//===----------------------------------------------------------------------===//

Geometry Geometry::of(WindowedOpInterface op) {
  return {op.getWindow(), op.getDivisorAttr(), op.getIndexSpaceAttr()};
}

FailureOr<Geometry> Geometry::getCanonical(WindowedOpInterface op,
                                           ArrayRef<ExplicitAxis> stated) {
  // Growing a pad must not break the verifier's bound on positions, (W7).
  Index taps = 1;
  for (const ExplicitAxis &axis : stated) {
    const WindowAxis &windows = axis.windows;
    Index span =
        (windows.low + windows.high) * 2 + windows.extent() + windows.stride;
    taps = taps * windows.kernel;
    if ((span + windows.inputSize).hasOverflowed() || taps.hasOverflowed())
      return failure();
  }

  ExplicitAxes axes = llvm::map_to_vector<3>(stated, minimize);
  IndexSpaceAttr indexSpace = op.getIndexSpaceAttr();
  if (isa<MaxOp, MinOp>(op) && !indexSpace &&
      llvm::all_of(axes, onlyRepeatsTaps))
    for (ExplicitAxis &axis : axes)
      axis.windows.border = Border::None;
  bool numbersPads =
      llvm::any_of(axes, isPadded) &&
      (op.getScaled() || (indexSpace && indexSpace.isWithinWindow()));
  if (llvm::all_of(axes, coversInput) && !numbersPads)
    return getGlobalGeometry(op, axes);
  return Geometry{getSlidingWindow(op.getContext(), axes),
                  getSlidingDivisor(op, axes), indexSpace};
}

Geometry Geometry::getCanonical(WindowedOpInterface op) {
  if (auto axes = getExplicitAxes(op); succeeded(axes))
    return getCanonical(op, *axes).value_or(of(op));

  // The windows are irregular, or depend on a dynamic size.
  MLIRContext *context = op.getContext();
  Geometry geometry = of(op);
  if (auto same = dyn_cast<SlidingAttr>(geometry.window)) {
    geometry.window = SlidingAttr::get(
        context, same.getKernel(), omitIfAll(1, same.getStride()),
        omitIfAll(1, same.getDilation()), same.getLow(), same.getHigh(),
        same.getPadding(), same.getRounding(), same.getBorder());
    return geometry;
  }
  auto adaptive = dyn_cast<AdaptiveAttr>(geometry.window);
  if (adaptive && omitIfAll(1, adaptive.getSize()).empty())
    geometry.window = GlobalAttr::get(context);
  if (countsTaps(op))
    geometry.divisor = getValidDivisor(op);
  return geometry;
}

static FailureOr<SmallVector<int64_t>>
inferSilently(Value input, ArrayRef<int64_t> dims, Attribute window) {
  return inferPooledShape([&] { return emitSilentError(input.getContext()); },
                          cast<ShapedType>(input.getType()).getShape(), dims,
                          window);
}

bool Geometry::fits(Value input, ArrayRef<int64_t> dims) const {
  return succeeded(inferSilently(input, dims, window));
}

bool Geometry::connects(Value input, ArrayRef<int64_t> dims,
                        Value output) const {
  FailureOr<SmallVector<int64_t>> shape = inferSilently(input, dims, window);
  return succeeded(shape) &&
         succeeded(verifyCompatibleShape(
             *shape, cast<ShapedType>(output.getType()).getShape()));
}

void Geometry::applyTo(WindowedOpInterface op) const {
  op.setWindowAttr(window);
  op.setDivisorAttr(divisor);
  op.setIndexSpaceAttr(indexSpace);
}
