//===- SharedWinners.cpp - Shares an argmax's work in a tile --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "SharedWinners.h"

#include "BodyVectorizer.h"

using namespace mlir;
using namespace mlir::pooling;

SharedWinners::SharedWinners(const TileContext &context, const Tile &tile,
                             TapLoader &loader, const Selection &selection,
                             ArrayRef<TapCursor> cursors, NaNProbe *probe)
    : context(context), b(context.b), lanes(tile.lanes), loader(loader),
      selection(selection), defersNaN(probe != nullptr),
      terms(context, tile, loader, selection.term, /*reducer=*/nullptr, probe) {
  firstOffset =
      getOffset(llvm::map_to_vector(cursors, std::mem_fn(&TapCursor::tap)));
  for (unsigned dim : llvm::seq<unsigned>(cursors.size()))
    hasLoops |= !context.isUnrolled(dim);
}

Value SharedWinners::getOffset(ArrayRef<Index> tap) const {
  const Pool &pool = context.pool;
  SmallVector<Coordinate> loops(
      linalg::GenericOp(pool.reduction).getNumLoops());
  for (auto [dim, number] : llvm::zip_equal(pool.dims, tap))
    if (dim.isPooled())
      loops[*dim.tapLoop] = {number};
  return BodyVectorizer(context, pool.reduction, loops, /*lanes=*/1)
      .compute(selection.offset);
}

Value SharedWinners::getStep(unsigned dim, int64_t number) {
  Value &step = steps[{dim, number}];
  if (step)
    return step;
  SmallVector<Index> tap(context.pool.dims.size());
  Value first = getOffset(tap);
  tap[dim] = number;
  return step = b.createOrFold<arith::SubIOp>(getOffset(tap), first);
}

/// A null `offset` stands for 0.
Value SharedWinners::add(Value offset, Value step) const {
  step = broadcastToLanes(b, step, lanes);
  return offset ? b.createOrFold<arith::AddIOp>(offset, step) : step;
}

Value SharedWinners::displaces(Value later, Value earlier) const {
  if (defersNaN)
    return arith::CmpFOp::create(b,
                                 selection.kind ==
                                         arith::AtomicRMWKind::maximumf
                                     ? arith::CmpFPredicate::OGT
                                     : arith::CmpFPredicate::OLT,
                                 later, earlier);
  BodyVectorizer body(context, context.pool.reduction, /*loops=*/{}, lanes);
  body.bind(selection.term, later);
  body.bind(selection.best, earlier);
  return body.computeLanes(selection.take);
}

SharedWinners::Winner SharedWinners::choose(Winner earlier,
                                            Winner later) const {
  Value take = displaces(later.value, earlier.value);
  Value value = arith::SelectOp::create(b, take, later.value, earlier.value);
  return {value,
          arith::SelectOp::create(b, take, later.offset, earlier.offset)};
}

SharedWinners::Winner SharedWinners::findWinner(ArrayRef<int64_t> output,
                                                SmallVector<int64_t> tap,
                                                unsigned dim) {
  while (dim < tap.size() &&
         (!context.isUnrolled(dim) || context.windows[dim].kernel.is(1)))
    ++dim;
  if (dim == tap.size())
    return {broadcastToLanes(b, terms.getTap(output, tap), lanes), {}};

  // Along the outer dimensions, only the tap's place in the tile matters.
  SmallVector<int64_t> key(output);
  for (unsigned outer : llvm::seq(dim)) {
    const TileAxis &axis = loader.getAxis(outer);
    key[outer] = axis.windows[output[outer]].first + tap[outer] * axis.dilation;
  }
  key.push_back(dim);
  if (auto known = winners.find(key); known != winners.end())
    return known->second;

  Winner best;
  for (int64_t number : llvm::seq(context.windows[dim].kernel.getStatic())) {
    tap[dim] = number;
    Winner next = findWinner(output, tap, dim + 1);
    next.offset = add(next.offset, getStep(dim, number));
    best = number == 0 ? next : choose(best, next);
  }
  return winners[key] = best;
}

void SharedWinners::reduceWindow(ArrayRef<int64_t> output,
                                 MutableArrayRef<Value> accumulators) {
  Winner winner =
      findWinner(output, SmallVector<int64_t>(output.size()), /*dim=*/0);
  winner.offset = add(winner.offset, firstOffset);
  if (hasLoops || !selection.startsWeakest)
    winner = choose({accumulators[0], accumulators[1]}, winner);
  accumulators[0] = winner.value;
  accumulators[1] = winner.offset;
}
