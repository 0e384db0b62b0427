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

/// The ends of larger windows are summed along their own axis first.
constexpr int64_t kMaxTapsAtOnce = 16;

namespace {
/// The first or last position along a dimension.
struct End {
  int64_t dim;
  Index position;
};

/// Builds the gradient of a sum.
struct SumGradient {
  Value sumOverMirrored(WindowLayout mirrored) const;
  /// Returns the gradient of `terms` along `axes`, everywhere or at one `end`.
  Value gather(Value terms, ArrayRef<PooledAxis> axes,
               std::optional<End> end = std::nullopt) const;
  Value gatherEnd(const PooledAxis &axis, const End &end) const;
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
  // The mirror of windows without pads has pads, which must be zeros.
  if (!axis.hasBorder())
    return axis.extent().is(1);
  if (!(axis.low + axis.high + 1 - axis.extent()).is(0))
    return false;
  return axis.border == Border::Wrap ||
         ((axis.low - axis.high).is(0) &&
          (axis.border == Border::Reflect || axis.low.is(1)));
}

/// Doubles or halves `value` at the ends of each reflecting axis.
static Value scaleEnds(GenericBuilder &b, const WindowLayout &windows,
                       Value value, bool doubles) {
  SmallVector<PooledAxis, 3> axes =
      llvm::filter_to_vector<3>(windows.axes, [](const PooledAxis &axis) {
        return axis.border == Border::Reflect;
      });
  // Tables hold whole numbers, so one that halves holds twice its factors.
  Type type = value.getType();
  Value factor =
      b.real(type, std::ldexp(1, doubles ? 0 : -static_cast<int>(axes.size())));
  for (const PooledAxis &axis : axes) {
    auto getEntry = [&](const Index &position) {
      Index isInside = min(min(position, axis.inputSize - 1 - position), 1);
      return doubles ? 2 - isInside : 1 + isInside;
    };
    factor =
        b.mul(factor, b.read(tabulate(windows.builder, axis.dim, axis.inputSize,
                                      type, axis.isStatic(), getEntry)));
  }
  return b.mul(value, factor);
}

Value SumGradient::sumOverMirrored(WindowLayout mirrored) const {
  GenericBuilder b(windows.builder, windows.outputShape);
  Value term =
      scaleEnds(b, mirrored, b.convert(b.read(grad), type), /*doubles=*/true);
  mirrored.input = cast<TypedValue<RankedTensorType>>(b.yield(term).front());
  TypedAttr zero = b.getZeroAttr(type);
  Value total = foldWindows(
      mirrored, {arith::AtomicRMWKind::addf, zero, zero, /*transform=*/{}},
      epilogue);
  return scaleEnds(epilogue, mirrored, total, /*doubles=*/false);
}

Value SumGradient::gather(Value terms, ArrayRef<PooledAxis> axes,
                          std::optional<End> end) const {
  Shape shape = getShape(windows.builder, terms);
  SmallVector<AxisTables> all = windows.getInverseTables(), tables;
  for (const PooledAxis &axis : axes) {
    bool isFixed = end && end->dim == axis.dim;
    shape[axis.dim] = isFixed ? 1 : axis.inputSize;
    auto getReaders = [&](const Index &) {
      return axis.outputsSpanning(end->position);
    };
    tables.push_back(isFixed ? windows.tabulateRanges(axis, 1,
                                                      axis.maxOutputsSpanning(),
                                                      getReaders)
                             : all[axis.number]);
  }
  auto addShare = [&](GenericBuilder &b, ValueRange output, ValueRange total) {
    SmallVector<Value> position = b.parallelLoops();
    if (end)
      position[end->dim] = b.capture(end->position, b.getIndexType());
    Value term = b.convert(b.extract(terms, output), type);
    return SmallVector<Value>{
        b.add(total[0], repeatPerRead(b, axes, term, output, position))};
  };
  return reduceOverTables(windows.builder, shape, tables,
                          epilogue.getZeroAttr(type), addShare)
      .front();
}

Value SumGradient::gatherEnd(const PooledAxis &axis, const End &end) const {
  if (windows.axes.size() == 1 ||
      getProduct(windows.getKernel()).getStatic() <= kMaxTapsAtOnce)
    return gather(grad, windows.axes, end);
  SmallVector<PooledAxis, 3> others(windows.axes);
  others.erase(others.begin() + axis.number);
  return gather(gather(grad, axis, end), others);
}

Value SumGradient::replaceEnds(Value total) const {
  GenericBuilder &b = epilogue;
  for (const PooledAxis &axis : windows.axes) {
    Type integer = getIntegerUpTo(b.getContext(), axis.inputSize);
    SmallVector<AffineExpr> position(
        b.getMultiDimIdentityMap(windows.inputShape.size()).getResults());
    position[axis.dim] = b.getAffineConstantExpr(0);
    for (const auto &[pad, end] :
         {std::pair(axis.low, Index(0)), {axis.high, axis.inputSize - 1}}) {
      if (pad.is(0))
        continue;
      Value isEnd = b.compare(CmpIPredicate::eq, b.loop(axis.dim, integer),
                              b.capture(end, integer));
      total = b.select(
          isEnd, b.read(gatherEnd(axis, {axis.dim, end}), position), total);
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
    return epilogue.read(gradient.gather(grad, windows.axes));
  for (PooledAxis &axis : mirrored->axes)
    axis.border = Border::None;
  return gradient.replaceEnds(gradient.sumOverMirrored(*mirrored));
}
