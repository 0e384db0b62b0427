//===- TileVectorizer.cpp - Compute and store one tile --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileVectorizer.h"

#include "../Builders/Shuffle.h"
#include "Epilogue.h"

#include "pooling/Codegen/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// The most outputs that an in-order thread holds back until all are done.
constexpr int64_t kMaxPendingOutputs = 32;

/// Up to this many taps, a tile with NaN is redone tap by tap. Each step of an
/// argmax waits several times as long for the one before.
constexpr int64_t kMaxRedoneTaps = 32, kMaxRedoneArgmaxTaps = 9;

//===----------------------------------------------------------------------===//
// Outputs
//===----------------------------------------------------------------------===//

TileVectorizer::TileVectorizer(const TileContext &context, const Tile &tile)
    : context(context), pool(context.pool), b(context.b), tile(tile),
      rowDim(context.row.dim),
      lanes(tile.lanes * context.schedule.getTapLanes()), probe(b),
      cursors(pool.dims.size()) {
  if (pool.combiner)
    reducer.emplace(context);

  const TileRange &row = tile.ranges[rowDim];
  int64_t pixelSize = context.row.pixelSize, rowSize = row.size * pixelSize;
  numUsed = std::min(tile.lanes, rowSize);
  if (row.mayOverrun && tile.lanes > 1 &&
      !context.target.needsAlignedVectors()) {
    numLeft = (context.windows[rowDim].outputSize - row.origin) * pixelSize;
    SmallVector<int64_t> steps =
        llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
          return std::min(lane, numUsed - 1);
        });
    liveLanes.perLane =
        buildLanesBelow(b, steps, numUsed, *numLeft, /*bits=*/32);
  }

  // Few partial results are live if outputs advance slowest along the dimension
  // that is reduced last.
  SmallVector<unsigned> order = tile.getReductionOrder(rowDim);
  std::reverse(order.begin(), order.end());
  SmallVector<SmallVector<int64_t>> choices;
  for (unsigned dim : order) {
    int64_t step = dim == rowDim ? numUsed : 1;
    int64_t size = dim == rowDim ? rowSize : tile.ranges[dim].size;
    if (pixelSize > 1 && dim == rowDim + 1)
      size = 1;
    // A last vector that would stick out moves back over the one before.
    SmallVector<int64_t> &offsets = choices.emplace_back();
    for (int64_t offset = 0; offset < size; offset += step)
      offsets.push_back(std::min(offset, size - step));
    // Where stores have no guard, an output past the end is clamped onto the
    // last one. Storing in reverse lets the real output overwrite it.
    if (!context.target.needsAlignedVectors() &&
        mayOverrun(dim, offsets.back()))
      std::reverse(offsets.begin(), offsets.end());
  }
  forEachCombination(choices, [&](ArrayRef<int64_t> chosen) {
    SmallVector<int64_t> inTile(order.size());
    for (auto [dim, offset] : llvm::zip_equal(order, chosen))
      inTile[dim] = offset;
    addOutput(inTile);
  });
}

bool TileVectorizer::mayOverrun(unsigned dim, int64_t inTile) const {
  const TileRange &range = tile.ranges[dim];
  if (!range.mayOverrun || inTile == 0 || (numLeft && dim == rowDim))
    return false;
  return !range.lastOrigin || *range.lastOrigin + inTile >=
                                  context.windows[dim].outputSize.getStatic();
}

void TileVectorizer::addOutput(ArrayRef<int64_t> inTile) {
  // Unaligned vectors of a row are constants away from one origin.
  int64_t inRow = context.target.needsAlignedVectors() || tile.lanes == 1
                      ? 0
                      : inTile[rowDim];
  SmallVector<Index> position, readable;
  for (auto [dim, range] : llvm::enumerate(tile.ranges)) {
    position.push_back(range.origin + inTile[dim] -
                       (dim == rowDim ? inRow : 0));
    Index last =
        context.windows[dim].outputSize - (dim == rowDim ? tile.lanes : 1);
    readable.push_back(mayOverrun(dim, inTile[dim]) ? min(position[dim], last)
                                                    : position[dim]);
  }
  auto spread = [&](ArrayRef<Index> first) {
    return context.spread(first, inRow, tile.lanes, numUsed);
  };
  BodyVectorizer body(context, pool.reduction,
                      context.getLoops(spread(readable)), lanes);
  body.mask = liveLanes;
  for (const PoolDim &dim : pool.dims) {
    if (!dim.start)
      continue;
    body.compute(dim.start);
    body.compute(dim.length);
  }
  outputs.push_back(
      {SmallVector<int64_t>(inTile),
       spread(context.target.needsAlignedVectors() ? position : readable),
       body});
}

Value TileVectorizer::getStartValue(OutputVector &output,
                                    unsigned accumulator) {
  Value start = pool.getFillValue(accumulator);
  if (!start)
    start =
        linalg::GenericOp(pool.reduction).getRegionOutputArgs()[accumulator];
  return broadcastToLanes(b, BodyVectorizer(output.body).compute(start),
                          tile.lanes);
}

void TileVectorizer::build() {
  if (reducesColumnsFirst())
    return finishAll(reduceColumnsThenRow());
  Accumulators accumulators;
  for (OutputVector &output : outputs)
    for (unsigned i = 0; i < pool.nextAccumulators.size(); ++i)
      accumulators.push_back(reducer ? Value() : getStartValue(output, i));

  // Storing an output as soon as it is done frees its registers. But a thread
  // that issues in order should start all loads of a small tile before its
  // first store.
  bool hasLoops =
      !llvm::all_of(llvm::seq<unsigned>(pool.dims.size()),
                    [&](unsigned d) { return context.isUnrolled(d); });
  bool isSmall =
      static_cast<int64_t>(outputs.size()) * lanes <= kMaxPendingOutputs;
  if (hasLoops || numLeft || (context.target.issuesInOrder() && isSmall))
    return finishAll(reduceWindows(accumulators));
  reduceUnrolled(accumulators, Mask(), /*finishEach=*/true);
  recomputeIf(probe.mayHaveSeenNaN());
}

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

void TileVectorizer::finishAll(Accumulators accumulators) {
  auto store = [&](const Index &count) {
    for (auto [index, output] : llvm::enumerate(outputs))
      finish(output, getSlice(accumulators, index), count);
  };
  Value doubt = probe.mayHaveSeenNaN();
  if (!numLeft || context.hasStagedResults) {
    store(numUsed);
    return recomputeIf(doubt);
  }

  // One branch handles both rare cases, a short row and a possible NaN, and
  // each of its sides does its own stores. Otherwise LLVM sinks the NaN probe
  // or the reductions into the branch, and spills their operands.
  Value isRare = buildIsLess(b, *numLeft, numUsed);
  if (!isRare)
    isRare = arith::ConstantOp::create(b, b.getBoolAttr(true));
  if (doubt)
    isRare = arith::OrIOp::create(b, isRare, doubt);
  auto branch = scf::IfOp::create(b, isRare, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.elseBlock());
  store(numUsed);
  b.setInsertionPointToStart(branch.thenBlock());
  store(min(*numLeft, numUsed - 1));
  recomputeIf(doubt);
}

void TileVectorizer::finish(OutputVector &output, ArrayRef<Value> accumulators,
                            const Index &numStored) {
  Value stores;
  for (auto [dim, inTile] : llvm::enumerate(output.inTile))
    if (context.target.needsAlignedVectors() && mayOverrun(dim, inTile))
      stores = buildAnd(b, stores,
                        buildIsLess(b, output.position[dim].first,
                                    context.windows[dim].outputSize));
  OpBuilder::InsertionGuard guard(b);
  enterIf(b, stores);

  SmallVector<Value> reduced(accumulators);
  if (reducer) {
    Attribute fill;
    Value fillValue = pool.getFillValue(0);
    bool startsFromIdentity = fillValue &&
                              matchPattern(fillValue, m_Constant(&fill)) &&
                              fill == pool.combiner->identity;
    if (!startsFromIdentity)
      reduced[0] = reducer->combine(
          reducer->toPartial(getStartValue(output, 0)), reduced[0]);
    reduced[0] =
        reducer->fromPartial(reducer->materialize(reduced[0], tile.lanes));
  }
  // Idle lanes are poison, which the epilogue must not divide by or look up.
  if (numUsed < tile.lanes && !pool.epilogue.empty())
    for (Value &value : reduced)
      value = buildShuffles(
          b, llvm::map_to_vector(llvm::seq(tile.lanes), [&](int64_t lane) {
            return Lane{value, std::min(lane, numUsed - 1)};
          }));
  buildEpilogue(context, output.position, tile.lanes, numStored,
                numStored.getConstant() ? Mask() : liveLanes, reduced);
}

void pooling::buildRareTile(const TileContext &context, const Tile &tile) {
  TileContext exact = context.withLoops(tile.lanes, LaneUse::Outputs);

  loopOverVectors(
      exact, tile, llvm::to_vector(llvm::seq<unsigned>(tile.ranges.size())),
      [&](const Tile &vector) { TileVectorizer(exact, vector).build(); });
}

void TileVectorizer::recomputeIf(Value condition) {
  if (!condition)
    return;
  OpBuilder::InsertionGuard guard(b);
  enterIf(b, condition);
  b.getInsertionBlock()->getParentOp()->setDiscardableAttr(kRareAttrName,
                                                           b.getUnitAttr());
  // Missing values are ordinary in some data, so their cost must not grow with
  // the window. Only small windows can afford the smaller code of loops.
  Index numTaps = 1;
  for (const WindowAxis &window : context.windows)
    numTaps = numTaps * window.kernel.getStatic();
  if (!context.schedule.getTwoPasses() &&
      numTaps.getConstant().value_or(INT64_MAX) <=
          (reducer ? kMaxRedoneTaps : kMaxRedoneArgmaxTaps))
    return buildRareTile(context, tile);
  TileContext exact = context;
  exact.defersNaN = false;
  TileVectorizer(exact, tile).build();
}

/// Whether `tile` would mask its loads, on a target that cannot do so cheaply.
static bool hasCostlyMasks(const TileContext &context, const Tile &tile) {
  const TileRange &row = tile.ranges[context.row.dim];
  return !context.target.needsAlignedVectors() && !context.pool.hasTables &&
         !context.hasStagedSource && tile.lanes > 1 && !row.isInterior &&
         !row.origin.getConstant() &&
         !context.target.hasMaskedLoads(
             getBitWidth(context.pool.getStoredType()));
}

void pooling::vectorizeTile(const TileContext &context, const Tile &tile) {
  if (!hasCostlyMasks(context, tile))
    return vectorizeNearOrFar(context, tile,
                              NearTaps::listSpans(context, tile));

  // Lanes past the ends of a row lie in other rows, except in the first and
  // last few of the source.
  SmallVector<Index> first, last;
  for (auto [dim, range] : llvm::enumerate(tile.ranges)) {
    IndexRange reach = context.getReach(dim, range.origin, range.size);
    const WindowAxis &window = context.windows[dim];
    if (window.hasBorder() && dim != context.row.dim) {
      reach = window.inputsRead({range.origin, range.origin + range.size});
    } else if (window.hasBorder()) {
      // The images of the row are loaded too.
      Index margin = window.inputSize + window.span(range.size) + tile.lanes;
      reach = {0 - margin - max(reach.end, window.low),
               window.inputSize + margin + max(reach.end, window.low)};
    }
    auto clip = [&, own = dim](const Index &position) {
      return own == context.row.dim
                 ? position
                 : min(max(position, 0), context.windows[own].inputSize - 1);
    };
    first.push_back(clip(reach.begin));
    last.push_back(clip(reach.end - 1));
  }
  const FlatMemRef &source = context.source;
  TileContext inside = context;
  inside.mayReadPastRow = true;
  buildIf(
      context.b,
      {source.getOffset(first) - tile.lanes,
       source.getNumElements() - source.getOffset(last) - tile.lanes},
      [&] { TileVectorizer(inside, tile).build(); },
      [&] { buildRareTile(context, tile); });
}
