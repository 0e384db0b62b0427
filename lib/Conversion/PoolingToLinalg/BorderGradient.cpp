//===- BorderGradient.cpp - The gradient of an average with a border ------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// At stride 1, the gradient of a sum is a sliding sum over mirrored windows.
// With a border it mostly stays one:
//
// - A wrapping sum is a circular convolution, and so is its gradient.
// - A centred reflecting sum A is symmetric, but for its two ends, which have
//   no image. With D = diag(1/2, 1, ..., 1, 1/2), its gradient is D A D^-1.
// - An edge adds only to the two ends. A small gather computes those.
//
//===----------------------------------------------------------------------===//

#include "Borders.h"
#include "Reductions.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

namespace {
/// Builds the gradient of a sum.
struct SumGradient {
  Value sumOverMirrored(WindowLayout mirrored) const;
  /// Returns the gradient at all positions, or at those where `fixed` is `at`.
  Value gather(const PooledAxis *fixed = nullptr, const Index &at = 0) const;
  Value replaceEnds(Value total) const;

  const WindowLayout &windows;
  Value grad;
  /// The type that the gradient is computed in.
  Type type;
  GenericBuilder &epilogue;
};
} // namespace

/// Whether the gradient along `axis` is a sum with the same border.
static bool keepsBorder(const PooledAxis &axis) {
  if (!axis.hasBorder())
    return true;
  if (!(axis.low + axis.high + 1 - axis.extent()).is(0))
    return false;
  return axis.border == Border::Wrap ||
         ((axis.low - axis.high).is(0) &&
          (axis.border == Border::Reflect || axis.low.is(1)));
}

/// Multiplies `value` by `2 ^ exponent` at the ends of each reflecting axis.
static Value scaleEnds(GenericBuilder &b, const WindowLayout &windows,
                       Value value, int exponent) {
  Type type = value.getType();
  for (const PooledAxis &axis : windows.axes) {
    if (axis.border != Border::Reflect)
      continue;
    Type integer = getIntegerUpTo(b.getContext(), axis.inputSize);
    // One unsigned comparison tests for both ends.
    Value isInside =
        b.compare(CmpIPredicate::ult,
                  b.sub(b.loop(axis.dim, integer), b.constant(integer, 1)),
                  b.capture(axis.inputSize - 2, integer));
    value = b.mul(value, b.select(isInside, b.constant(type, 1),
                                  b.real(type, std::ldexp(1, exponent))));
  }
  return value;
}

Value SumGradient::sumOverMirrored(WindowLayout mirrored) const {
  GenericBuilder b(windows.builder, windows.outputShape);
  Value term = scaleEnds(b, mirrored, b.convert(b.read(grad), type), 1);
  mirrored.input = cast<TypedValue<RankedTensorType>>(b.yield(term).front());
  TypedAttr zero = b.getZeroAttr(type);
  Value total = foldWindows(
      mirrored, {arith::AtomicRMWKind::addf, zero, zero, /*transform=*/{}},
      epilogue);
  return scaleEnds(epilogue, mirrored, total, -1);
}

Value SumGradient::gather(const PooledAxis *fixed, const Index &at) const {
  Shape shape = windows.inputShape;
  SmallVector<AxisTables> tables = windows.getInverseTables();
  if (fixed) {
    shape[fixed->dim] = 1;
    tables[fixed->number] = windows.tabulateRanges(
        *fixed, 1, fixed->maxOutputsSpanning(),
        [&](const Index &) { return fixed->outputsSpanning(at); });
  }
  auto addShare = [&](GenericBuilder &b, ValueRange output, ValueRange total) {
    SmallVector<Value> position = b.parallelLoops();
    if (fixed)
      position[fixed->dim] = b.capture(at, b.getIndexType());
    Value dy = b.convert(b.extract(grad, output), type);
    return SmallVector<Value>{
        b.add(total[0], repeatPerRead(b, windows, dy, output, position))};
  };
  return reduceOverTables(windows.builder, shape, tables,
                          epilogue.getZeroAttr(type), addShare)
      .front();
}

Value SumGradient::replaceEnds(Value total) const {
  GenericBuilder &b = epilogue;
  for (const PooledAxis &axis : windows.axes) {
    Type integer = getIntegerUpTo(b.getContext(), axis.inputSize);
    SmallVector<AffineExpr> position(
        b.getMultiDimIdentityMap(windows.inputShape.size()).getResults());
    position[axis.dim] = b.getAffineConstantExpr(0);
    for (auto [pad, end] :
         {std::pair(axis.low, Index(0)), {axis.high, axis.inputSize - 1}}) {
      if (pad.is(0))
        continue;
      Value isEnd = b.compare(CmpIPredicate::eq, b.loop(axis.dim, integer),
                              b.capture(end, integer));
      total = b.select(isEnd, b.read(gather(&axis, end), position), total);
    }
  }
  return total;
}

Value pooling::sumBorderGradient(const WindowLayout &windows, Value grad,
                                 Type type, GenericBuilder &epilogue) {
  SumGradient gradient{windows, grad, type, epilogue};
  std::optional<WindowLayout> mirrored = windows.getMirrored(grad);
  if (mirrored && llvm::all_of(windows.axes, keepsBorder))
    return gradient.sumOverMirrored(*mirrored);
  if (!mirrored || windows.getBorder() != Border::Edge)
    return epilogue.read(gradient.gather());
  for (PooledAxis &axis : mirrored->axes)
    axis.border = Border::None;
  return gradient.replaceEnds(gradient.sumOverMirrored(*mirrored));
}
