//===- RowGradient.cpp - A gradient as two sums ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "RowGradient.h"

#include "Reductions.h"
#include "pooling/Support/HalfPools.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;

/// A tile of one sum spans whole strides up to this long, which in a volume
/// cover up to this many positions. It unrolls up to this many windows over
/// each.
static constexpr int64_t kMaxTiledStride = 8;
static constexpr double kMaxTiledPeriod = 32, kMaxTiledOverlap = 16;

bool pooling::suitsRows(const WindowLayout &windows) {
  ArrayRef<PooledAxis> axes = windows.axes;
  auto isOneWindow = [](const PooledAxis &axis) {
    return axis.outputSize.is(1);
  };
  // Upstream cannot bufferise the collapse of a 0 with a dynamic size.
  if (axes.size() < 2 || windows.isScheduled || windows.hasBorder() ||
      llvm::any_of(axes, std::mem_fn(&PooledAxis::hasGaps)) ||
      llvm::all_of(axes, isOneWindow) ||
      llvm::is_contained(windows.input.getType().getShape(), 0))
    return false;
  if (!isa<SlidingAttr>(windows.window))
    return isa<AdaptiveAttr>(windows.window);
  double overlap = 1, period = 1;
  int64_t stride = 1;
  for (const PooledAxis &axis : axes) {
    overlap *= static_cast<double>(axis.maxOutputsSpanning().getStatic());
    period *= static_cast<double>(axis.stride);
    stride = std::max(stride, axis.stride);
  }
  // At stride 1 the gradient is a sliding sum.
  return stride > kMaxTiledStride ||
         (axes.size() > 2 && period > kMaxTiledPeriod) ||
         (stride > 1 && overlap > kMaxTiledOverlap);
}

static Value sumAlong(ImplicitLocOpBuilder &builder, ArrayRef<AxisTables> axes,
                      Value source, ArrayRef<Index> shape, Type type,
                      Share getShare) {
  SmallVector<Value> sums = reduceOverTables(
      builder, shape, axes, builder.getZeroAttr(type),
      [&](GenericBuilder &b, ValueRange output, ValueRange total) {
        Value share =
            getShare(b, b.convert(b.extract(source, output), type), output);
        return SmallVector<Value>{arith::AddFOp::create(b, total[0], share)};
      });
  sums.front().getDefiningOp()->setDiscardableAttr(kHalfPoolAttrName,
                                                   builder.getUnitAttr());
  return sums.front();
}

Value pooling::sumGradientByRows(const WindowLayout &windows, Value grad,
                                 Type type, Share getShare) {
  ImplicitLocOpBuilder &builder = windows.builder;
  SmallVector<AxisTables> tables = windows.getInverseTables();
  int64_t first = windows.axes.front().dim;
  Shape shape = windows.inputShape;
  shape[first] = windows.outputShape[first];
  Value rows = sumAlong(builder, ArrayRef(tables).drop_front(), grad, shape,
                        type, getShare);

  // A row is one dimension, so that a few channels still fill the vectors.
  SmallVector<ReassociationIndices> groups(first + 2);
  for (int64_t dim : llvm::seq<int64_t>(shape.size()))
    groups[std::min(dim, first + 1)].push_back(dim);
  Shape flat(ArrayRef(windows.inputShape).take_front(first + 1));
  flat.push_back(getProduct(ArrayRef(shape).drop_front(first + 1)));
  Value sums = sumAlong(
      builder, tables.front(),
      builder.createOrFold<tensor::CollapseShapeOp>(rows, groups), flat, type,
      [](GenericBuilder &, Value row, ValueRange) { return row; });

  GenericBuilder b(builder, flat);
  Value result =
      b.yield(b.convert(b.read(sums), windows.getElementType())).front();
  return builder.createOrFold<tensor::ExpandShapeOp>(
      windows.input.getType(), result, groups,
      getFoldResults(builder, windows.inputShape));
}
