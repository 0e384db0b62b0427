//===- Gradients.cpp - Lower the gradients of pools -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Each input position gathers from the outputs whose windows span it, so no two
// threads add to one element and the order of the sum is fixed.
//
//===----------------------------------------------------------------------===//

#include "Borders.h"
#include "Lowerings.h"
#include "Reductions.h"
#include "RowGradient.h"
#include "WinnerCheck.h"
#include "pooling/Support/ScatterMark.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

/// A CPU gathers a max gradient up to this many windows over a position, and up
/// to this many comparisons for each window.
static constexpr double kMaxGatheredOverlap = 9, kMaxGatheredArea = 16;
/// Fewer positions in a row, or fewer channels, leave too many lanes idle.
static constexpr int64_t kMinGatheredRow = 12, kMinGatheredChannels = 8;

namespace {
/// The part of the lowering that all gradients share.
class Gather {
public:
  Gather(ImplicitLocOpBuilder &builder, WindowedOpInterface op, Value grad)
      : windows(builder, op), type(getAtLeastF32(windows.getElementType())),
        epilogue(builder, windows.inputShape), op(op), grad(grad) {
    windows.checks.requireShape(grad, "grad", windows.outputShape);
  }

  /// Returns a tensor of the sum of the shares of each position.
  Value reduce(Share getShare, bool mayScatter = false);
  /// Returns that sum as the epilogue reads it.
  Value sum(Share getShare) { return epilogue.read(reduce(getShare)); }
  /// The same as a sliding sum, for windows that can be mirrored and shares
  /// that do not depend on the position. `output` is then the builder's own
  /// loops.
  Value sumOverMirrored(Share getShare);
  /// Finishes the epilogue, which gives `total`.
  SmallVector<Value> finish(Value total);

  /// Returns the distance along `axis` from the start of the sliding window at
  /// `output` to the current position.
  Value getDistance(GenericBuilder &b, const PooledAxis &axis,
                    ValueRange output, Type integerType) const;
  /// Returns a type that holds those distances.
  Type getDistanceType(const PooledAxis &axis) const {
    return getIntegerUpTo(type.getContext(), axis.extent());
  }

  WindowLayout windows;
  /// The type that the gradient is computed in.
  Type type;
  GenericBuilder epilogue;

private:
  /// Returns whether the current position is a tap of the window at `output`,
  /// which spans it, or null if it must be.
  Value isTap(GenericBuilder &b, ValueRange output) const;

  WindowedOpInterface op;
  Value grad;
};
} // namespace

Value Gather::getDistance(GenericBuilder &b, const PooledAxis &axis,
                          ValueRange output, Type integerType) const {
  // The terms may wrap around, since their difference fits.
  Value start = b.convert(output[axis.dim], integerType);
  start = b.mul(start, b.constant(integerType, axis.stride));
  start = b.sub(start, b.capture(axis.low, integerType));
  return b.sub(b.loop(axis.dim, integerType), start);
}

Value Gather::isTap(GenericBuilder &b, ValueRange output) const {
  Value result;
  for (const PooledAxis &axis : windows.axes)
    if (axis.hasGaps())
      result = b.both(
          result, isOnTap(b, axis,
                          getDistance(b, axis, output, getDistanceType(axis))));
  return result;
}

Value Gather::reduce(Share getShare, bool mayScatter) {
  Value values = mayScatter ? pinElements(windows.builder, grad) : grad;
  SmallVector<Value> sums = reduceOverTables(
      windows.builder, windows.inputShape, windows.getInverseTables(),
      epilogue.getZeroAttr(type),
      [&](GenericBuilder &b, ValueRange output, ValueRange total) {
        Value dy = b.convert(mayScatter ? b.extractScattered(values, output)
                                        : b.extract(values, output),
                             type);
        Value share = getShare(b, dy, output);
        if (windows.hasBorder())
          share = isa<SelectGradOp>(op)
                      ? share
                      : repeatPerRead(b, windows.axes, share, output,
                                      b.parallelLoops());
        else if (Value condition = isTap(b, output))
          share = b.select(condition, share, b.constant(type, 0));
        return SmallVector<Value>{arith::AddFOp::create(b, total[0], share)};
      });
  return sums.front();
}

Value Gather::sumOverMirrored(Share getShare) {
  GenericBuilder b(windows.builder, windows.outputShape);
  Value share = getShare(b, b.convert(b.read(grad), type), /*output=*/{});
  TypedAttr zero = b.getZeroAttr(type);
  return foldWindows(*windows.getMirrored(b.yield(share).front()),
                     {arith::AtomicRMWKind::addf, zero, zero, /*transform=*/{}},
                     epilogue);
}

SmallVector<Value> Gather::finish(Value total) {
  GenericBuilder &b = epilogue;
  if (op.getAbs()) {
    Value x = b.convert(b.read(windows.input), type);
    Value zero = b.constant(type, 0);
    Value negated = arith::NegFOp::create(b, total);
    total = b.select(b.compare(CmpFPredicate::OLT, x, zero), negated, total);
    total = b.select(b.compare(CmpFPredicate::OEQ, x, zero), zero, total);
  }
  return b.yield(b.convert(total, windows.getElementType()));
}

/// Whether the indices of `op` come from a pool with the same windows, and so
/// need no check.
static bool areOwnWinners(SelectGradOp op) {
  auto pool = op.getIndices().getDefiningOp<PoolOpInterface>();
  if (!pool || op.getIndices() == pool.getOutput())
    return false;
  RankedTensorType type = pool.getInput().getType();
  return pool.getWindow() == op.getWindow() && pool.getAxes() == op.getAxes() &&
         pool.getIndexSpaceAttr() == op.getIndexSpace() &&
         (pool.getInput() == op.getInput() ||
          (type.hasStaticShape() &&
           type.getShape() == op.getInput().getType().getShape()));
}

/// Whether a scatter is less work than the gather, which compares each position
/// with all windows over it, though on vectors.
static bool suitsScatter(const WindowLayout &windows, bool hasOwnWinners) {
  if (windows.getBorder() == Border::Wrap)
    return false;
  auto isHuge = [](const PooledAxis &own) {
    WindowAxis axis = widenByBorder(own);
    return !llvm::isInt<32>(std::max({axis.extent().getStatic(), axis.stride,
                                      axis.low.getConstant().value_or(0)}));
  };
  if (!isa<SlidingAttr>(windows.window) || windows.isScheduled ||
      llvm::any_of(windows.axes, isHuge))
    return false;
  // A gather would work out at each tap which position it reads.
  if (windows.hasBorder())
    return true;
  double overlap = 1, step = 1;
  for (const PooledAxis &axis : windows.axes) {
    overlap *= static_cast<double>(axis.maxOutputsSpanning().getStatic());
    step *= static_cast<double>(axis.stride);
  }
  if (overlap > kMaxGatheredOverlap || overlap * step > kMaxGatheredArea)
    return true;
  // A scatter takes any shape alike, but cannot share a nest with its pool.
  bool hasChannels =
      windows.axes.back().dim + 1 < windows.input.getType().getRank();
  return !hasOwnWinners &&
         (llvm::any_of(windows.axes, std::mem_fn(&PooledAxis::hasGaps)) ||
          windows.inputShape.back().getConstant().value_or(0) <
              (hasChannels ? kMinGatheredChannels : kMinGatheredRow));
}

static void markGradient(const WindowLayout &windows, Value sums,
                         Value targets) {
  Builder b(sums.getContext());
  SmallVector<int64_t> axes, kernels, dilations, strides, lows;
  for (const PooledAxis &own : windows.axes) {
    WindowAxis axis = widenByBorder(own);
    // A dynamic SAME pad is less than the extent.
    int64_t slack = axis.low.getConstant() ? 0 : axis.extent().getStatic() - 1;
    axes.push_back(own.dim);
    bool isDense = slack > 0 || axis.kernel.is(1);
    kernels.push_back(
        (isDense ? axis.extent() + slack : axis.kernel).getStatic());
    dilations.push_back(isDense ? 1 : axis.dilation);
    strides.push_back(axis.stride);
    lows.push_back(axis.low.getConstant().value_or(slack));
  }
  auto link = DistinctAttr::create(b.getUnitAttr());
  targets.getDefiningOp()->setDiscardableAttr(kTargetsAttrName, link);
  NamedAttribute entries[] = {
      {kScatterAxesKey, b.getDenseI64ArrayAttr(axes)},
      {kScatterKernelKey, b.getDenseI64ArrayAttr(kernels)},
      {kScatterDilationKey, b.getDenseI64ArrayAttr(dilations)},
      {kScatterStrideKey, b.getDenseI64ArrayAttr(strides)},
      {kScatterLowKey, b.getDenseI64ArrayAttr(lows)},
      {kScatterTargetsKey, link}};
  markAsScatter(sums, ArrayRef(entries));
}

/// Returns whether `index`, which numbers the taps of the window at `output`,
/// names the current position.
static Value namesOwnTap(GenericBuilder &b, const Gather &gather,
                         const IndexSpace &space, Value index,
                         ValueRange output) {
  if (gather.windows.hasBorder())
    return readsOwnPosition(b, gather.windows, output, index);
  // A tap's number is its position less the window's start. With the start on
  // the index's side, neither side depends on both the window and the position,
  // so a tile computes each once. Both sides may wrap around.
  Type type = index.getType();
  Value start = space.linearize(b, type, [&](int64_t dim) {
    const PooledAxis &axis = *gather.windows.findAxis(dim);
    return b.mul(b.convert(output[dim], type),
                 b.constant(type, axis.hasGaps() ? 0 : axis.stride));
  });
  Value own = space.linearize(b, type, [&](int64_t dim) {
    const PooledAxis &axis = *gather.windows.findAxis(dim);
    if (!axis.hasGaps())
      return b.add(b.loop(dim, type), b.capture(axis.low, type));
    Type wide = gather.getDistanceType(axis);
    Value tap =
        arith::DivUIOp::create(b, gather.getDistance(b, axis, output, wide),
                               b.constant(wide, axis.dilation));
    return b.convert(tap, type);
  });
  return b.compare(CmpIPredicate::eq, b.add(index, start), own);
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder,
                                  SelectGradOp op) {
  Gather gather(builder, op, op.getGrad());
  const WindowLayout &windows = gather.windows;
  windows.checks.requireShape(op.getIndices(), "indices", windows.outputShape);
  Type indexType = getElementTypeOrSelf(op.getIndices());
  IndexSpace space = windows.getIndexSpace(op.getIndexSpace(), indexType);
  bool mayScatter = suitsScatter(windows, areOwnWinners(op));
  Value targets;
  if (mayScatter || !areOwnWinners(op))
    targets = checkWinners(windows, op, space, /*findsTargets=*/mayScatter);
  // The check has seen to the upper halves, and vectors hold twice the lower.
  Type type = indexType.isInteger(64)
                  ? getIntegerUpTo(op.getContext(), space.size)
                  : builder.getI32Type();
  Value sums = gather.reduce(
      [&](GenericBuilder &b, Value dy, ValueRange output) {
        Value index = b.convert(b.extract(op.getIndices(), output), type,
                                indexType.isUnsignedInteger());
        Value isOwn =
            op.getIndexSpace().isWithinWindow()
                ? namesOwnTap(b, gather, space, index, output)
                : b.compare(CmpIPredicate::eq, index,
                            space.linearize(b, type, [&](int64_t dim) {
                              return b.loop(dim, type);
                            }));
        return b.select(isOwn, dy, b.constant(gather.type, 0));
      },
      mayScatter);
  if (mayScatter)
    markGradient(windows, sums, targets);
  return gather.finish(gather.epilogue.read(sums));
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, AvgGradOp op) {
  Gather gather(builder, op, op.getGrad());
  DivisorAttr divisor = op.getDivisorAttr();
  // One reciprocal serves all channels of a pixel.
  bool isShared =
      !gather.windows.isUniform(divisor) &&
      !gather.windows.findAxis(op.getInput().getType().getRank() - 1);
  auto divide = [&](GenericBuilder &b, Value dy, ValueRange output) {
    Value count = gather.windows.getDivisor(b, divisor, gather.type, output);
    if (!isShared)
      return b.div(dy, count);
    return b.mul(dy, b.div(b.constant(gather.type, 1), count));
  };
  if (!op.getAbs() && suitsRows(gather.windows))
    return {
        sumGradientByRows(gather.windows, op.getGrad(), gather.type, divide)};
  bool isUniform = gather.windows.isUniform(divisor);
  auto getShare = [&](GenericBuilder &b, Value dy, ValueRange output) {
    return isUniform ? dy : divide(b, dy, output);
  };
  Value total = gather.windows.hasBorder()
                    ? sumBorderGradient(gather.windows, op.getGrad(),
                                        gather.type, gather.epilogue)
                : gather.windows.getMirrored(op.getGrad())
                    ? gather.sumOverMirrored(getShare)
                    : gather.sum(getShare);
  return gather.finish(isUniform ? divide(gather.epilogue, total, /*output=*/{})
                                 : total);
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, LpGradOp op) {
  Gather gather(builder, op, op.getGrad());
  const WindowLayout &windows = gather.windows;
  windows.checks.requireShape(op.getOutput(), "output", windows.outputShape);
  Type type = gather.type;
  double p = op.getPAttr().getValueAsDouble();
  return gather.finish(
      gather.sum([&](GenericBuilder &b, Value dy, ValueRange output) {
        if (op.getScaled())
          dy = b.mul(dy, b.capture(getProduct(windows.getKernel()), type));
        if (DivisorAttr divisor = op.getDivisorAttr())
          dy = b.div(dy, windows.getDivisor(b, divisor, type, output));
        Value x = b.convert(b.read(windows.input), type);
        Value y = b.convert(b.extract(op.getOutput(), output), type);
        Value ratio = b.div(op.getAbs() ? b.abs(x) : x, y);
        Value share = b.mul(dy, b.power(ratio, p - 1));
        Value zero = b.constant(type, 0);
        return b.select(b.compare(CmpFPredicate::OEQ, y, zero), zero, share);
      }));
}
