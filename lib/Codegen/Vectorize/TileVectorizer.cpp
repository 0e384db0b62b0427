//===- TileVectorizer.cpp - Compute and store one tile --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileVectorizer.h"

#include "../Builders/Loops.h"
#include "../Schedule/Tile.h"
#include "BodyVectorizer.h"
#include "Epilogue.h"
#include "SharedTaps.h"
#include "SumLoops.h"

#include "pooling/Codegen/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

#include <deque>

using namespace mlir;
using namespace mlir::pooling;

/// The most outputs that an in-order thread holds back until all are done.
constexpr int64_t kMaxPendingOutputs = 32;

/// Up to this many taps, a tile with NaN is redone tap by tap.
constexpr int64_t kMaxRedoneTaps = 32;

namespace {
/// One vector of outputs.
struct Output {
  /// Where it lies within the tile, and in the result.
  SmallVector<int64_t> inTile;
  SmallVector<Coordinate> position;
  /// The reduction's body, with what all taps of this output share.
  BodyVectorizer body;
};

/// The accumulators of all outputs in turn. With a combiner these are partial
/// results that start from the identity, which is null outside loops.
using Accumulators = SmallVector<Value>;

class TileVectorizer {
public:
  TileVectorizer(const TileContext &context, const Tile &tile);
  void build();

private:
  bool mayOverrun(unsigned dim, int64_t inTile) const;
  void addOutput(ArrayRef<int64_t> inTile);
  Value getStartValue(Output &output, unsigned accumulator);

  Accumulators reduceWindows(const Accumulators &starts);
  Accumulators loopOverAllTaps(const Accumulators &starts);
  Accumulators loopOverTaps(unsigned dim, const Accumulators &accumulators);
  Accumulators loopOverShare(const IndexRange &taps, Accumulators accumulators);
  Accumulators buildTapLoop(unsigned dim, ArrayRef<Index> begins,
                            ArrayRef<Index> ends, int64_t step,
                            const Accumulators &accumulators, LoopBody body);
  Accumulators reduceGap(const TileAxis &axis);
  Accumulators reduceUnrolled(Accumulators accumulators, Mask mask,
                              bool finishEach = false);
  /// Binds in `body` what it reads at a tap, and returns where that tap counts.
  using TapBinder = function_ref<std::optional<Mask>(
      BodyVectorizer &body, const Output &, ArrayRef<int64_t> tap)>;
  std::optional<Mask> findValidLanes(TapLoader &loader, const Output &output,
                                     ArrayRef<int64_t> tap) const;
  Mask compareWithLengths(BodyVectorizer &body) const;
  void reduceTapByTap(const Output &output, MutableArrayRef<Value> accumulators,
                      Mask mask, TapBinder bindTap);

  void finishAll(Accumulators accumulators);
  void finish(Output &output, ArrayRef<Value> accumulators,
              const Index &numStored);
  void recomputeIf(Value condition);

  MutableArrayRef<Value> getSlice(Accumulators &all, size_t output) const {
    size_t count = pool.nextAccumulators.size();
    return MutableArrayRef(all).slice(output * count, count);
  }

  const TileContext &context;
  const Pool &pool;
  ImplicitLocOpBuilder &b;
  const Tile &tile;

  unsigned rowDim;
  /// The accumulators' lanes, whether they hold outputs or taps.
  int64_t lanes;
  /// The lanes that hold outputs of the tile: all, unless its row is shorter.
  int64_t numUsed;
  /// Set if the result's row may end inside the tile: how many of its elements
  /// remain, and the mask of the lanes that hold them. Such a tile is one
  /// vector wide, except in a first sweep.
  std::optional<Index> numLeft;
  Mask liveLanes;
  /// If set, loops visit only these taps.
  std::optional<Span> loopedTaps;
  /// This thread's number in the team that shares the tile's taps.
  Index member = 0;
  /// For each dimension, unless the loops carry one plain running result.
  SmallVector<SumBlocks> sumBlocks;
  std::optional<PartialReducer> reducer;
  NaNProbe probe;
  std::vector<Output> outputs;
  SmallVector<TapCursor> cursors;
};
} // namespace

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

Value TileVectorizer::getStartValue(Output &output, unsigned accumulator) {
  Value start = pool.getFillValue(accumulator);
  if (!start)
    start =
        linalg::GenericOp(pool.reduction).getRegionOutputArgs()[accumulator];
  return broadcastToLanes(b, BodyVectorizer(output.body).compute(start),
                          tile.lanes);
}

void TileVectorizer::build() {
  Accumulators accumulators;
  for (Output &output : outputs)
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
// Loops over taps
//===----------------------------------------------------------------------===//

/// A team is an `scf.parallel` over its members that reduces their results.
Accumulators TileVectorizer::reduceWindows(const Accumulators &starts) {
  if (!context.schedule.dividesWindows())
    return loopOverAllTaps(starts);
  auto reduceShare = [&] {
    return llvm::map_to_vector(loopOverAllTaps(starts), [&](Value partial) {
      partial = reducer->materialize(partial, lanes);
      return tile.lanes == 1 ? reducer->combineLanes(partial) : partial;
    });
  };
  if (context.schedule.getSplit() == 1)
    return reduceShare();

  Value zero = Index(0).getValue(b), one = Index(1).getValue(b);
  Value size = Index(context.schedule.getSplit()).getValue(b);
  auto team = scf::ParallelOp::create(
      b, zero, size, one,
      Accumulators(starts.size(), reducer->materialize({}, tile.lanes)));
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(team.getBody());
  member = Index(b, team.getInductionVars().front());
  for (Region &region :
       scf::ReduceOp::create(b, reduceShare()).getReductions()) {
    b.setInsertionPointToStart(&region.front());
    scf::ReduceReturnOp::create(
        b, reducer->combine(region.getArgument(0), region.getArgument(1)));
  }
  return team.getResults();
}

/// A float sum gets loops whose rounding error does not grow with the window.
/// They cost a short window too much, so a dynamic one gets both versions.
Accumulators TileVectorizer::loopOverAllTaps(const Accumulators &starts) {
  if (!reducer || !reducer->isInexact())
    return loopOverTaps(/*dim=*/0, starts);
  SumPlan plan(context,
               loopedTaps ? std::optional(loopedTaps->size()) : std::nullopt);
  auto loopWith = [&](ArrayRef<SumBlocks> blocks) {
    sumBlocks.assign(blocks);
    return loopOverTaps(/*dim=*/0, starts);
  };
  if (!plan.isShort)
    return loopWith(plan.blocks);

  SmallVector<Type> types(starts.size(),
                          getLanesType(pool.combiner->term.getType(), lanes));
  auto branch =
      scf::IfOp::create(b, types, plan.isShort, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  for (auto [block, blocks] : {std::pair{branch.thenBlock(), &plan.shortBlocks},
                               {branch.elseBlock(), &plan.blocks}}) {
    b.setInsertionPointToStart(block);
    scf::YieldOp::create(b,
                         llvm::map_to_vector(loopWith(*blocks), [&](Value sum) {
                           return reducer->materialize(sum, lanes);
                         }));
  }
  return branch.getResults();
}

Accumulators TileVectorizer::buildTapLoop(unsigned dim, ArrayRef<Index> begins,
                                          ArrayRef<Index> ends, int64_t step,
                                          const Accumulators &accumulators,
                                          LoopBody body) {
  if (!sumBlocks.empty())
    return SumLoopBuilder{b, *reducer, lanes, accumulators.size(), step, body}
        .build(sumBlocks[dim], begins, ends, accumulators);
  Accumulators inits = accumulators;
  if (reducer)
    for (Value &partial : inits)
      partial = reducer->materialize(partial, lanes);
  return buildLoop(b, begins, ends, step, inits, body);
}

Accumulators TileVectorizer::loopOverTaps(unsigned dim,
                                          const Accumulators &accumulators) {
  if (dim == pool.dims.size())
    return reduceUnrolled(accumulators, Mask());
  if (context.isUnrolled(dim))
    return loopOverTaps(dim + 1, accumulators);

  // Where the tile's outputs agree on which taps count, only those are visited.
  const WindowAxis &window = context.windows[dim];
  const TileRange &range = tile.ranges[dim];
  SmallVector<Index, 2> begins{loopedTaps ? loopedTaps->begin : 0},
      ends{loopedTaps ? loopedTaps->end : window.kernel};
  bool isClipped = false;
  if (pool.hasTables) {
    isClipped = llvm::none_of(llvm::enumerate(tile.ranges), [&](auto other) {
      return other.value().size > 1 &&
             pool.tableVariesAlong(dim, other.index());
    });
    if (isClipped)
      ends.emplace_back(b, outputs.front().body.compute(pool.dims[dim].length));
  } else if (range.size == 1 && pool.canSkipPadding) {
    isClipped = true;
    IndexRange inside = window.tapsWithin(range.origin, {0, window.inputSize});
    if (!range.isInterior && !window.low.is(0))
      begins.push_back(inside.begin);
    if (!range.isInterior && !window.high.is(0))
      ends.push_back(inside.end);
  }
  cursors[dim].isClipped = isClipped;

  if (context.schedule.dividesWindows() && dim == pool.getLastPooledDim())
    return loopOverShare(
        {max(begins.front(), begins.back()), min(ends.front(), ends.back())},
        accumulators);
  return buildTapLoop(dim, begins, ends, /*step=*/1, accumulators,
                      [&](const Index &tap, ArrayRef<Value> carried) {
                        cursors[dim].tap = tap;
                        return loopOverTaps(dim + 1, Accumulators(carried));
                      });
}

/// Distributes `taps` cyclically over the lanes and the team's members. Only a
/// last, partial round needs a mask.
Accumulators TileVectorizer::loopOverShare(const IndexRange &taps,
                                           Accumulators accumulators) {
  unsigned dim = pool.getLastPooledDim();
  int64_t tapLanes = context.schedule.getTapLanes();
  int64_t round = tapLanes * context.schedule.getSplit();
  Index own = member * tapLanes;

  Index rest = taps.begin;
  if (context.windows[dim].kernel.getConstant().value_or(round) >= round) {
    rest = taps.begin + floorDiv(taps.size(), round) * round;
    accumulators =
        buildTapLoop(dim, taps.begin, rest, round, accumulators,
                     [&](const Index &tap, ArrayRef<Value> carried) {
                       cursors[dim].tap = tap + own;
                       return reduceUnrolled(Accumulators(carried), Mask());
                     });
  }
  for (Value &partial : accumulators)
    partial = reducer->materialize(partial, lanes);
  if ((taps.end - rest).is(0))
    return accumulators;

  // A last vector moves back into a window that is known to hold it, since few
  // CPUs have masked loads of every type.
  if (std::optional<int64_t> size = taps.size().getConstant();
      size >= round && !context.target.needsAlignedVectors()) {
    cursors[dim].tap = taps.end - round;
    Accumulators last = reduceUnrolled(accumulators, Mask());
    if (reducer->isIdempotent())
      return last;
    SmallVector<bool> isNew(round - *size % round, false);
    isNew.resize(round, true);
    Value lanesToKeep = buildLaneMask(b, isNew);
    for (auto [next, old] : llvm::zip_equal(last, accumulators))
      next = arith::SelectOp::create(b, lanesToKeep, next, old);
    return last;
  }

  cursors[dim].tap = rest + own;
  // An aligned vector lies wholly inside or outside the window.
  Value counts = tapLanes == 1 || context.target.needsAlignedVectors()
                     ? buildIsLess(b, cursors[dim].tap, taps.end)
                     : buildFirstLanes(b, taps.end - rest, tapLanes,
                                       getBitWidth(pool.tap.getType()));
  return reduceUnrolled(accumulators, Mask().narrow(b, counts));
}

/// Returns for each output the reduction of the gap: the taps along the long
/// dimension that all windows of the tile have in common.
Accumulators TileVectorizer::reduceGap(const TileAxis &axis) {
  unsigned dim = *context.longDim;
  Tile first = tile;
  first.ranges[dim].size = 1;
  first.ranges[dim].mayOverrun = false;
  int64_t width = tile.lanes;
  bool isAlongLanes = dim == rowDim && tile.lanes > 1;
  if (isAlongLanes) {
    first.lanes = 1;
    // One vector of partial results would be bound by latency.
    width *= context.target.hasMaskedLoads(getBitWidth(pool.getStoredType()))
                 ? 2
                 : 1;
  }
  TileContext looped =
      context.withLoops(width, isAlongLanes ? LaneUse::Taps : LaneUse::Outputs);
  looped.mayReadPastRow = context.mayReadPastRow;
  TileVectorizer builder(looped, first);
  builder.loopedTaps = {axis.gap.begin - axis.used.begin,
                        axis.gap.end - axis.used.begin};
  Accumulators partials =
      builder.loopOverAllTaps(Accumulators(builder.outputs.size()));

  std::map<SmallVector<int64_t>, Value> byPlace;
  for (auto [output, partial] : llvm::zip_equal(builder.outputs, partials)) {
    Value &own = byPlace[output.inTile] = broadcastToLanes(
        b, isAlongLanes ? builder.reducer->combineLanes(partial) : partial,
        lanes);
    if (context.defersNaN)
      probe.watch(own);
  }
  return llvm::map_to_vector(outputs, [&](const Output &output) {
    SmallVector<int64_t> place = output.inTile;
    place[dim] = 0;
    return byPlace.at(place);
  });
}

//===----------------------------------------------------------------------===//
// Unrolled taps
//===----------------------------------------------------------------------===//

Accumulators TileVectorizer::reduceUnrolled(Accumulators accumulators,
                                            Mask mask, bool finishEach) {
  std::optional<TapLoader> loader =
      TapLoader::get(context, tile, cursors, mask);
  if (context.longDim && loader->getAxis(*context.longDim).gap.size() != 0)
    accumulators = reduceGap(loader->getAxis(*context.longDim));

  bool isSeparated = loader && pool.isSeparable();
  std::deque<SharedTaps> shared;
  if (isSeparated)
    shared.emplace_back(context, tile, *loader, pool.combiner->term, &*reducer,
                        context.defersNaN ? &probe : nullptr);
  else if (loader)
    for (Value inBody : pool.getSharedValues())
      shared.emplace_back(context, tile, *loader, inBody);

  auto bindTap = [&](BodyVectorizer &body, const Output &output,
                     ArrayRef<int64_t> tap) -> std::optional<Mask> {
    if (!loader)
      return compareWithLengths(body);
    // A sliding window's pads are reduced like taps.
    std::optional<Mask> counts =
        pool.hasTables ? findValidLanes(*loader, output, tap) : Mask();
    if (counts)
      for (auto [inBody, taps] :
           llvm::zip_equal(pool.getSharedValues(), shared))
        body.bind(inBody, taps.getTap(output.inTile, tap));
    return counts;
  };
  for (auto [index, output] : llvm::enumerate(outputs)) {
    MutableArrayRef<Value> own = getSlice(accumulators, index);
    if (!isSeparated)
      reduceTapByTap(output, own, mask, bindTap);
    else if (Value partial = shared.front().reduceWindow(output.inTile))
      own[0] = mask.select(b, reducer->combine(own[0], partial), own[0]);
    if (finishEach)
      finish(output, own, numUsed);
  }
  return accumulators;
}

std::optional<Mask>
TileVectorizer::findValidLanes(TapLoader &loader, const Output &output,
                               ArrayRef<int64_t> tap) const {
  auto getOffset = [&](unsigned dim, int64_t lane) -> std::optional<int64_t> {
    Taps window = loader.getAxis(dim).windows[output.inTile[dim] + lane];
    if (tap[dim] >= window.count)
      return std::nullopt;
    return window.first + tap[dim];
  };
  SmallVector<int64_t> offsets(tap.size());
  for (auto [dim, offset] : llvm::enumerate(offsets)) {
    if (dim == rowDim)
      continue;
    std::optional<int64_t> own = getOffset(dim, /*lane=*/0);
    if (!own)
      return std::nullopt;
    offset = *own;
  }
  return loader.getValidity(
      offsets, llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
        return getOffset(rowDim, lane);
      }));
}

Mask TileVectorizer::compareWithLengths(BodyVectorizer &body) const {
  Mask counts;
  for (auto [dim, cursor] : llvm::zip_equal(pool.dims, cursors)) {
    if (!dim.length || cursor.isClipped)
      continue;
    Value length = body.compute(dim.length);
    Value number = body.loops[*dim.tapLoop].first.getValue(b);
    if (isa<VectorType>(length.getType()))
      number = broadcastToLanes(b, number, lanes);
    counts = counts.narrow(b, b.createOrFold<arith::CmpIOp>(
                                  arith::CmpIPredicate::ult, number, length));
  }
  return counts;
}

void TileVectorizer::reduceTapByTap(const Output &output,
                                    MutableArrayRef<Value> accumulators,
                                    Mask mask, TapBinder bindTap) {
  SmallVector<SmallVector<int64_t>> choices;
  for (auto [dim, window] : llvm::enumerate(context.windows))
    choices.push_back(llvm::to_vector(llvm::seq<int64_t>(
        context.isUnrolled(dim) ? window.kernel.getStatic() : 1)));

  std::optional<RunningReduction> terms;
  if (reducer)
    terms.emplace(*reducer).add(accumulators[0]);

  forEachCombination(choices, [&](ArrayRef<int64_t> unrolled) {
    BodyVectorizer body = output.body;
    for (auto [dim, cursor, tap] :
         llvm::zip_equal(pool.dims, cursors, unrolled))
      if (dim.isPooled())
        body.loops[*dim.tapLoop] = {cursor.tap + tap};
    if (context.schedule.getTapLanes() > 1)
      body.loops[*pool.dims[rowDim].tapLoop].steps =
          llvm::to_vector(llvm::seq(lanes));
    std::optional<Mask> valid = bindTap(body, output, unrolled);
    if (!valid)
      return;
    Mask counts = mask.narrow(b, *valid);
    body.mask = body.mask.narrow(b, counts);

    if (reducer) {
      Value term = reducer->toPartial(body.computeLanes(pool.combiner->term));
      if (counts.uniform || counts.perLane)
        term = counts.select(b, term, reducer->materialize({}, lanes));
      return terms->add(term);
    }
    for (auto [argument, accumulator] : llvm::zip_equal(
             linalg::GenericOp(pool.reduction).getRegionOutputArgs(),
             accumulators))
      body.bind(argument, accumulator);
    SmallVector<Value> next;
    for (Value value : pool.nextAccumulators)
      next.push_back(body.computeLanes(value));
    for (auto [accumulator, value] : llvm::zip_equal(accumulators, next))
      accumulator = counts.select(b, value, accumulator);
  });
  if (terms)
    accumulators[0] = terms->get();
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

void TileVectorizer::finish(Output &output, ArrayRef<Value> accumulators,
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

/// The code for rare cases is small: one vector at a time, with loops.
static void buildRareTile(const TileContext &context, const Tile &tile) {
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
      numTaps.getConstant().value_or(INT64_MAX) <= kMaxRedoneTaps)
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
    return TileVectorizer(context, tile).build();

  // Lanes past the ends of a row lie in other rows, except in the first and
  // last few of the source.
  SmallVector<Index> first, last;
  for (auto [dim, range] : llvm::enumerate(tile.ranges)) {
    IndexRange reach = context.getReach(dim, range.origin, range.size);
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
