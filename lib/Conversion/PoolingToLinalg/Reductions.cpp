//===- Reductions.cpp - The forms of a reduction over windows -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Reductions.h"

#include "Borders.h"
#include "Chunks.h"
#include "pooling/Support/HalfPools.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;
using Kind = arith::AtomicRMWKind;

static SmallVector<Value> accumulateAll(GenericBuilder &b,
                                        ArrayRef<TypedAttr> starts) {
  return llvm::map_to_vector(
      starts, [&](TypedAttr start) { return b.accumulate(start); });
}

SmallVector<Value> pooling::reduceOverTables(ImplicitLocOpBuilder &builder,
                                             ArrayRef<Index> shape,
                                             ArrayRef<AxisTables> axes,
                                             ArrayRef<TypedAttr> starts,
                                             PositionCombiner combine) {
  GenericBuilder b(builder, shape, axes.size());
  Type indexType = b.getIndexType();
  SmallVector<Value> startEntries, taps;
  Shape bounds;
  Value inside;
  for (auto [number, axis] : llvm::enumerate(axes)) {
    startEntries.push_back(b.read(axis.start));
    taps.push_back(b.reductionLoop(number, indexType));
    Value length = b.convert(b.read(axis.length), indexType);
    inside = b.both(inside, arith::CmpIOp::create(b, arith::CmpIPredicate::ult,
                                                  taps.back(), length));
    bounds.push_back(axis.maxLength);
  }
  b.boundReductions(bounds, starts.front().getType());
  SmallVector<Value> accumulators = accumulateAll(b, starts);

  auto next = scf::IfOp::create(b, ValueRange(accumulators).getTypes(), inside,
                                /*withElseRegion=*/true);
  {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToEnd(next.thenBlock());
    SmallVector<Value> position = b.parallelLoops();
    for (auto [axis, start, tap] : llvm::zip_equal(axes, startEntries, taps)) {
      Value &own = position[axis.dim] = b.add(b.convert(start, indexType), tap);
      // A difference that goes below zero wraps around, and is not the lesser.
      if (axis.period)
        own = arith::MinUIOp::create(
            b, own, b.sub(own, b.capture(*axis.period, indexType)));
    }
    scf::YieldOp::create(b, combine(b, position, accumulators));
    b.setInsertionPointToEnd(next.elseBlock());
    scf::YieldOp::create(b, accumulators);
  }
  return b.yield(next.getResults());
}

/// Pads the input so that it holds every tap of the sliding windows.
static Value padInput(const WindowLayout &windows, TypedAttr pad) {
  if (llvm::all_of(windows.axes, [](const PooledAxis &axis) {
        return axis.low.is(0) && axis.overhang.is(0);
      }))
    return windows.input;
  if (windows.hasBorder())
    return padWithBorder(windows);

  ImplicitLocOpBuilder &builder = windows.builder;
  SmallVector<OpFoldResult> low(windows.inputShape.size(),
                                builder.getIndexAttr(0));
  SmallVector<OpFoldResult> high = low;
  for (const PooledAxis &axis : windows.axes) {
    low[axis.dim] = axis.low.getFoldResult(builder);
    high[axis.dim] = axis.overhang.getFoldResult(builder);
  }
  Value value = ScalarBuilder(builder.getLoc(), builder)
                    .reinterpret(arith::ConstantOp::create(builder, pad),
                                 windows.getElementType());
  return tensor::PadOp::create(builder, /*resultType=*/Type(), windows.input,
                               low, high, value);
}

SmallVector<Value> pooling::reduceWindows(const WindowLayout &windows,
                                          TypedAttr pad,
                                          ArrayRef<TypedAttr> starts,
                                          TapCombiner combine) {
  if (isa<AdaptiveAttr, FractionalAttr>(windows.window))
    return reduceOverTables(
        windows.builder, windows.outputShape, windows.getTables(), starts,
        [&](GenericBuilder &b, ValueRange position, ValueRange accumulators) {
          return combine(b, b.extract(windows.input, position), accumulators);
        });

  GenericBuilder b(windows.builder, windows.outputShape, windows.axes.size());
  bool isSliding = isa<SlidingAttr>(windows.window);
  unsigned rank = windows.inputShape.size();
  SmallVector<AffineExpr> position(b.getMultiDimIdentityMap(rank).getResults());
  for (const PooledAxis &axis : windows.axes) {
    AffineExpr tap = b.getAffineDimExpr(rank + axis.number);
    AffineExpr &index = position[axis.dim];
    index = isSliding ? index * axis.stride + tap * axis.dilation : tap;
  }
  Value tap = b.read(padInput(windows, pad), position);
  if (isSliding)
    b.boundReductions(windows.getKernel(), starts.front().getType());
  SmallVector<Value> results =
      b.yield(combine(b, tap, accumulateAll(b, starts)));
  // Without a window operand, only this tells a pool from other reductions.
  if (!isSliding)
    results.front().getDefiningOp()->setDiscardableAttr(kGlobalPoolAttrName,
                                                        b.getUnitAttr());
  return results;
}

//===----------------------------------------------------------------------===//
// Named ops
//===----------------------------------------------------------------------===//

using NamedOpBuilder = Value (*)(ImplicitLocOpBuilder &, ValueRange inputs,
                                 Value init, Attribute strides,
                                 Attribute dilations);

template <typename OpTy>
static Value createNamed(ImplicitLocOpBuilder &builder, ValueRange inputs,
                         Value init, Attribute strides, Attribute dilations) {
  return OpTy::create(builder, init.getType(), inputs, init, strides, dilations)
      .getResult(0);
}

/// Returns how to create the named op that does `fold`, or null if none does.
static NamedOpBuilder findNamedOp(const WindowLayout &windows,
                                  const Fold &fold) {
  struct Layout {
    size_t numAxes;
    int64_t firstAxis;
    NamedOpBuilder sum, max, min;
  };
  using namespace linalg;
  static constexpr Layout layouts[] = {
      {1, 1, createNamed<PoolingNwcSumOp>, createNamed<PoolingNwcMaxOp>,
       createNamed<PoolingNwcMinOp>},
      {1, 2, createNamed<PoolingNcwSumOp>, createNamed<PoolingNcwMaxOp>,
       nullptr},
      {2, 1, createNamed<PoolingNhwcSumOp>, createNamed<PoolingNhwcMaxOp>,
       createNamed<PoolingNhwcMinOp>},
      {2, 2, createNamed<PoolingNchwSumOp>, createNamed<PoolingNchwMaxOp>,
       nullptr},
      {3, 1, createNamed<PoolingNdhwcSumOp>, createNamed<PoolingNdhwcMaxOp>,
       createNamed<PoolingNdhwcMinOp>}};

  // Named ops widen their taps, as signed numbers, and do nothing else to them.
  Type tapType = windows.getElementType(), type = fold.start.getType();
  bool widens = tapType.getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth();
  if (!isa<SlidingAttr>(windows.window) || fold.transform ||
      tapType.isUnsignedInteger() || (tapType != type && !widens))
    return nullptr;

  ArrayRef<PooledAxis> axes = windows.axes;
  const Layout *layout = llvm::find_if(layouts, [&](const Layout &layout) {
    return axes.size() == layout.numAxes &&
           windows.inputShape.size() == layout.numAxes + 2 &&
           llvm::all_of(axes, [&](const PooledAxis &axis) {
             return axis.dim == layout.firstAxis + axis.number;
           });
  });
  if (layout == std::end(layouts))
    return nullptr;
  switch (fold.kind) {
  case Kind::addf:
  case Kind::addi:
    return layout->sum;
  case Kind::maximumf:
  case Kind::maxs:
    return layout->max;
  case Kind::minimumf:
  case Kind::mins:
    return layout->min;
  default:
    return nullptr;
  }
}

static Value foldWithNamedOp(const WindowLayout &windows, const Fold &fold,
                             NamedOpBuilder create) {
  ImplicitLocOpBuilder &builder = windows.builder;
  SmallVector<int64_t> strides, dilations;
  for (const PooledAxis &axis : windows.axes) {
    strides.push_back(axis.stride);
    dilations.push_back(axis.dilation);
  }
  Value source = padInput(windows, fold.pad);
  Value kernel =
      createEmpty(builder, windows.getKernel(), fold.start.getType());
  Value init = createFilled(builder, windows.outputShape, fold.start);
  return create(builder, {source, kernel}, init,
                builder.getI64TensorAttr(strides),
                builder.getI64TensorAttr(dilations));
}

//===----------------------------------------------------------------------===//
// Folds
//===----------------------------------------------------------------------===//

Value Fold::getTerm(ScalarBuilder &b, Value tap, bool isUnsigned) const {
  return transform ? transform(b, tap)
                   : b.convert(tap, start.getType(), isUnsigned);
}

static Value foldToTensor(const WindowLayout &windows, const Fold &fold) {
  if (NamedOpBuilder create = findNamedOp(windows, fold))
    return foldWithNamedOp(windows, fold, create);

  bool isUnsigned = windows.getElementType().isUnsignedInteger();
  SmallVector<Value> folded =
      reduceWindows(windows, fold.pad, fold.start,
                    [&](GenericBuilder &b, Value tap, ValueRange accumulators) {
                      Value next = arith::getReductionOp(
                          fold.kind, b, b.getLoc(), accumulators[0],
                          fold.getTerm(b, tap, isUnsigned));
                      // The sign of a zero extreme is free, and costs
                      // instructions to keep.
                      if (auto max = next.getDefiningOp<arith::MaximumFOp>())
                        max.setFastmath(arith::FastMathFlags::nsz);
                      if (auto min = next.getDefiningOp<arith::MinimumFOp>())
                        min.setFastmath(arith::FastMathFlags::nsz);
                      return SmallVector<Value>{next};
                    });
  return folded.front();
}

Value pooling::foldWindows(const WindowLayout &windows, const Fold &fold,
                           GenericBuilder &epilogue) {
  if (windows.isElementwise())
    return fold.getTerm(epilogue, epilogue.read(windows.input),
                        windows.getElementType().isUnsignedInteger());
  std::optional<WindowLayout> chunks =
      cutIntoChunks(windows, /*isFloatSum=*/fold.kind == Kind::addf);
  if (!chunks)
    return epilogue.read(foldToTensor(windows, fold));

  Value partials = foldToTensor(*chunks, fold);
  Value totals =
      foldToTensor(joinChunks(windows, *chunks, partials),
                   {fold.kind, fold.start, fold.start, /*transform=*/{}});
  for (Value half : {partials, totals})
    half.getDefiningOp()->setDiscardableAttr(kHalfPoolAttrName,
                                             epilogue.getUnitAttr());
  return epilogue.read(totals);
}
