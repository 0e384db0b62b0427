//===- Sweeps.cpp - A separable pool as two pools -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Sweeps.h"

#include "../Builders/Mask.h"

#include "pooling/Window/BorderPad.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {
/// Builds the reduction of one sweep.
struct SweepBuilder {
  /// Whether the sweep reduces `dim`.
  bool reduces(unsigned dim) const {
    return whole.pool.dims[dim].isPooled() &&
           isColumnDim(whole.pool, dim) == isSecond;
  }
  Value pad(Value source, Value padValue) const;
  linalg::GenericOp
  reduce(Value source, Value init, ArrayRef<AffineExpr> resultPosition,
         function_ref<Value(Value tap, Value accumulator)> buildBody) const;

  const ScheduledPool &whole;
  bool isSecond;
};
} // namespace

Value SweepBuilder::pad(Value source, Value padValue) const {
  ImplicitLocOpBuilder &b = whole.b;
  SmallVector<OpFoldResult> lows(whole.pool.dims.size(), b.getIndexAttr(0)),
      highs = lows;
  Border border = whole.pool.getBorder();
  for (auto [index, dim] : llvm::enumerate(whole.pool.dims)) {
    // The first sweep also computes the rows of the second's border.
    if (border != Border::None ? isSecond
                               : !whole.pool.padValue || !reduces(index))
      continue;
    lows[index] = dim.low;
    highs[index] = dim.high;
  }
  if (llvm::all_of(llvm::concat<OpFoldResult>(lows, highs), isZeroInteger))
    return source;
  if (border != Border::None)
    return createBorderPad(b, source, border, lows, highs);
  return tensor::PadOp::create(
      b, /*resultType=*/Type(), source, lows, highs,
      castSign(b, getElementTypeOrSelf(source), padValue));
}

/// Loop `d` runs over the outputs along dimension `d` of the source.
linalg::GenericOp
SweepBuilder::reduce(Value source, Value init,
                     ArrayRef<AffineExpr> resultPosition,
                     function_ref<Value(Value, Value)> buildBody) const {
  ImplicitLocOpBuilder &b = whole.b;
  SmallVector<utils::IteratorType> loops(whole.windows.size(),
                                         utils::IteratorType::parallel);
  SmallVector<AffineExpr> position, taps;
  SmallVector<int64_t> kernel;
  for (auto [dim, window] : llvm::enumerate(whole.windows)) {
    AffineExpr output = b.getAffineDimExpr(dim);
    if (reduces(dim)) {
      taps.push_back(b.getAffineDimExpr(loops.size()));
      loops.push_back(utils::IteratorType::reduction);
      kernel.push_back(window.kernel.getStatic());
      output = output * window.stride + taps.back() * window.dilation;
    } else if (!isSecond && !whole.pool.dims[dim].isPooled()) {
      // The first sweep also takes the stride of an unpooled dimension.
      output = output * (whole.pool.dims[dim].outputLoop ? window.stride : 0);
    }
    position.push_back(output);
  }

  SmallVector<Value> inputs{
      source, tensor::EmptyOp::create(b, kernel, getElementTypeOrSelf(init))};
  SmallVector<ArrayRef<AffineExpr>> positions{position, taps, resultPosition};
  // A dimension of one output that the result lacks gets no loop.
  for (auto [dim, own] : llvm::enumerate(whole.pool.dims)) {
    if (!isSecond || own.outputLoop)
      continue;
    for (AffineExpr &expr : position)
      expr = expr.replace(b.getAffineDimExpr(dim), b.getAffineConstantExpr(0));
  }
  SmallVector<AffineMap> maps =
      llvm::map_to_vector(positions, [&](ArrayRef<AffineExpr> exprs) {
        return AffineMap::get(loops.size(), /*symbolCount=*/0, exprs,
                              b.getContext());
      });
  llvm::SmallBitVector unused = getUnusedDimsBitVector(maps);
  for (AffineMap &map : maps)
    map = compressDims(map, unused);
  loops.erase(loops.begin(), loops.begin() + unused.count());

  auto op = linalg::GenericOp::create(
      b, init.getType(), inputs, init, maps, loops,
      [&](OpBuilder &body, Location, ValueRange arguments) {
        OpBuilder::InsertionGuard guard(b);
        b.setInsertionPointToEnd(body.getInsertionBlock());
        linalg::YieldOp::create(b,
                                buildBody(arguments.front(), arguments.back()));
      });
  op->setDiscardableAttr(getScheduleAttrName(), whole.schedule);
  return op;
}

Sweeps::Pools Sweeps::separate(const BoundPool &whole) {
  ImplicitLocOpBuilder &b = whole.b;
  const Pool &pool = whole.pool;
  const Combiner &combiner = *pool.combiner;
  linalg::GenericOp reduction = pool.reduction;
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPoint(reduction);
  Value identity = arith::ConstantOp::create(b, combiner.identity);

  // The first sweep computes the terms, so the second has only the combiner.
  auto copyBody = [&](Value inBody, Value tap, Value accumulator) {
    IRMapping copies;
    copies.map(inBody, tap);
    copies.map(reduction.getRegionOutputArgs().front(), accumulator);
    SetVector<Operation *> slice;
    BackwardSliceOptions options;
    options.filter = [&](Operation *op) {
      return op->getBlock() == reduction.getBody() &&
             op != inBody.getDefiningOp();
    };
    options.inclusive = options.omitBlockArguments = true;
    options.omitUsesFromAbove = false;
    (void)getBackwardSlice(combiner.op, &slice, options);
    for (Operation &op : *reduction.getBody())
      if (slice.contains(&op))
        b.clone(op, copies);
    return copies.lookup(combiner.op->getResult(0));
  };

  SmallVector<OpFoldResult> rowSizes;
  for (auto [dim, window] : llvm::enumerate(whole.windows)) {
    Index size = window.inputSize;
    if (window.hasBorder())
      size = window.low + size + Index(b, pool.dims[dim].high);
    rowSizes.push_back(
        (isColumnDim(pool, dim) ? size : window.outputSize).getFoldResult(b));
  }
  Value empty = tensor::EmptyOp::create(b, rowSizes, identity.getType());
  SmallVector<AffineExpr> outputs(
      b.getMultiDimIdentityMap(rowSizes.size()).getResults());
  // A pad that can be skipped is a constant.
  Value padValue;
  if (TypedAttr constant;
      pool.padValue && matchPattern(pool.padValue, m_Constant(&constant)))
    padValue = arith::ConstantOp::create(b, constant);

  SweepBuilder first{whole, /*isSecond=*/false},
      second{whole, /*isSecond=*/true};
  Value taps = first.pad(
      pool.prologue ? pool.prologue->getResult(0) : pool.source, padValue);
  linalg::GenericOp rows = first.reduce(
      taps, linalg::FillOp::create(b, identity, empty).getResult(0), outputs,
      [&](Value tap, Value accumulator) {
        return copyBody(pool.tap, tap, accumulator);
      });
  linalg::GenericOp columns = second.reduce(
      second.pad(rows.getResult(0), identity), reduction.getDpsInits().front(),
      pool.toResultDims<AffineExpr>(outputs, b.getAffineConstantExpr(0)),
      [&](Value term, Value accumulator) {
        return copyBody(combiner.term, term, accumulator);
      });
  reduction->replaceAllUsesWith(columns);

  SmallVector<Value> columnInputs{rows.getResult(0)};
  llvm::append_range(columnInputs, whole.inputs);
  linalg::GenericOp last =
      pool.epilogue.empty() ? columns : pool.epilogue.back();
  return {llvm::cantFail(Pool::matchBetween(whole.inputs, rows.getResults())),
          llvm::cantFail(Pool::matchBetween(columnInputs, last.getResults()))};
}

static BoundPool bindLike(const BoundPool &whole, const Pool &sweep) {
  BoundPool bound(
      ScheduledPool(whole.b, sweep, whole.schedule, whole.target, whole.row));
  auto inputs = llvm::map_to_vector(whole.inputs, skipCasts);
  for (Value input : bound.inputs) {
    const Value *found = llvm::find(inputs, skipCasts(input));
    bound.views.push_back(
        found == inputs.end() ? Value() : whole.views[found - inputs.begin()]);
  }
  return bound;
}

Sweeps::Sweeps(const BoundPool &whole)
    : pools(separate(whole)), box(llvm::cantFail(StagingTile::get(
                                  whole.pool, whole.schedule, whole.target))),
      rows(bindLike(whole, pools.rows)),
      columns(bindLike(whole, pools.columns)) {
  columns.destinations = whole.destinations;
  columns.destinationShifts = whole.destinationShifts;
}

std::pair<BoundPool, BoundPool> Sweeps::through(Value scratch,
                                                ArrayRef<Index> origin) const {
  BoundPool first = rows, second = columns;
  first.destinations = {scratch};
  first.destinationOrigin.assign(origin);
  second.views.front() = scratch;
  second.viewOrigin.assign(origin);
  return {first, second};
}
