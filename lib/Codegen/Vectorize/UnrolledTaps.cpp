//===- UnrolledTaps.cpp - Reduce the taps that are unrolled ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileVectorizer.h"

#include "SharedWinners.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <deque>

using namespace mlir;
using namespace mlir::pooling;

Accumulators TileVectorizer::reduceUnrolled(Accumulators accumulators,
                                            Mask mask, bool finishEach) {
  if (reducesColumnsFirst())
    return reduceColumns(accumulators);
  std::optional<TapLoader> loader =
      TapLoader::get(context, tile, cursors, mask);
  if (context.longDim && loader->getAxis(*context.longDim).gap.size() != 0)
    accumulators = reduceGap(loader->getAxis(*context.longDim));

  bool isSeparated = loader && pool.isSeparable();
  std::deque<SharedTaps> shared;
  std::optional<Selection> selection = Selection::match(pool);
  std::optional<SharedWinners> winners;
  if (selection)
    winners.emplace(context, tile, *loader, *selection, cursors,
                    context.defersNaN ? &probe : nullptr);
  else if (isSeparated)
    shared.emplace_back(context, tile, *loader, pool.combiner->term, &*reducer,
                        context.defersNaN ? &probe : nullptr);
  else if (loader)
    for (Value inBody : pool.getSharedValues())
      shared.emplace_back(context, tile, *loader, inBody);

  auto bindTap = [&](BodyVectorizer &body, const OutputVector &output,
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
    if (winners)
      winners->reduceWindow(output.inTile, own);
    else if (!isSeparated)
      reduceTapByTap(output, own, mask, bindTap);
    else if (Value partial = shared.front().reduceWindow(output.inTile))
      own[0] = mask.select(b, reducer->combine(own[0], partial), own[0]);
    if (finishEach)
      finish(output, own, numUsed);
  }
  return accumulators;
}

std::optional<Mask>
TileVectorizer::findValidLanes(TapLoader &loader, const OutputVector &output,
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

void TileVectorizer::reduceTapByTap(const OutputVector &output,
                                    MutableArrayRef<Value> accumulators,
                                    Mask mask, TapBinder bindTap) {
  SmallVector<SmallVector<int64_t>> choices;
  for (auto [dim, window] : llvm::enumerate(context.windows))
    choices.push_back(llvm::to_vector(llvm::seq<int64_t>(
        context.isUnrolled(dim) ? window.kernel.getStatic() : 1)));

  std::optional<RunningReduction> terms;
  if (reducer)
    terms.emplace(*reducer).add(accumulators[0]);

  NearTaps::Loads loaded;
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
    if (output.near)
      output.near->bindTap(body, unrolled, loaded);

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
