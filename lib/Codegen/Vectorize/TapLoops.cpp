//===- TapLoops.cpp - Loop over a tile's taps -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileVectorizer.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::pooling;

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
               loopedTaps ? std::optional(mostLoopedTaps) : std::nullopt);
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
  } else if (range.size == 1 && pool.canSkipPadding && !window.hasBorder()) {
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
