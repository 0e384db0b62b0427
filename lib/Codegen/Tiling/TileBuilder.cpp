//===- TileBuilder.cpp - Compute and store one tile -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileBuilder.h"

#include "BodyVectorizer.h"
#include "Epilogue.h"
#include "Loops.h"
#include "SlidingTaps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// The most outputs that a GPU thread holds back until all are done.
constexpr int64_t kMaxPendingOutputs = 32;

namespace {
/// One vector of outputs.
struct Output {
  /// Where it lies within the tile, and in the result.
  SmallVector<int64_t> inTile;
  SmallVector<Index> position;
  /// The reduction's body, with what all taps of this output share.
  BodyVectorizer body;
};

/// The accumulators of all outputs in turn. With a combiner these are partial
/// folds that start from the identity, which is null outside loops.
using Accumulators = SmallVector<Value>;

class TileBuilder {
public:
  TileBuilder(const Kernel &kernel, const Tile &tile, const Team &team);
  void build();

private:
  bool mayOverrun(unsigned dim, int64_t inTile) const;
  void addOutput(ArrayRef<int64_t> inTile);
  Value getStartValue(Output &output, unsigned accumulator);

  Accumulators loopOverTaps(unsigned dim, Accumulators accumulators, Mask mask);
  Accumulators loopOverShare(const IndexRange &taps, Accumulators accumulators,
                             Mask mask);
  Accumulators foldUnrolled(Accumulators accumulators, Mask mask,
                            bool finishEach = false);
  void foldTapByTap(const Output &output, MutableArrayRef<Value> accumulators,
                    Mask mask, SlidingTaps *sliding);
  void finish(Output &output, ArrayRef<Value> accumulators);
  void recomputeIf(Value condition);

  MutableArrayRef<Value> getSlice(Accumulators &all, size_t output) const {
    size_t count = pool.nextAccumulators.size();
    return MutableArrayRef(all).slice(output * count, count);
  }

  const Kernel &kernel;
  const Pool &pool;
  ImplicitLocOpBuilder &b;
  const Tile &tile;
  const Team &team;
  unsigned innermost;
  /// The accumulators' lanes, whether they hold outputs or taps.
  int64_t lanes;
  std::optional<Folder> folder;
  std::vector<Output> outputs;
  SmallVector<TapCursor> cursors;
};
} // namespace

TileBuilder::TileBuilder(const Kernel &kernel, const Tile &tile,
                         const Team &team)
    : kernel(kernel), pool(kernel.pool), b(kernel.b), tile(tile), team(team),
      innermost(pool.getInnermostDim()),
      lanes(tile.lanes * kernel.schedule.getTapLanes()),
      cursors(pool.dims.size()) {
  if (pool.combiner)
    folder.emplace(kernel);

  // Few partial folds are live if outputs advance slowest along the dimension
  // that is folded last.
  SmallVector<unsigned> order = tile.getFoldOrder(innermost);
  if (tile.lanes > 1)
    order.push_back(innermost);
  std::reverse(order.begin(), order.end());
  SmallVector<SmallVector<int64_t>> choices;
  for (unsigned dim : order) {
    // A last vector that would stick out moves back over the one before.
    int64_t step = dim == innermost ? tile.lanes : 1,
            size = tile.ranges[dim].size;
    SmallVector<int64_t> &offsets = choices.emplace_back();
    for (int64_t offset = 0; offset < size; offset += step)
      offsets.push_back(std::min(offset, size - step));
  }
  forEachCombination(choices, [&](ArrayRef<int64_t> chosen) {
    SmallVector<int64_t> inTile(order.size());
    for (auto [dim, offset] : llvm::zip_equal(order, chosen))
      inTile[dim] = offset;
    addOutput(inTile);
  });
}

bool TileBuilder::mayOverrun(unsigned dim, int64_t inTile) const {
  const TileRange &range = tile.ranges[dim];
  if (!range.mayOverrun || inTile == 0)
    return false;
  return !range.lastOrigin || *range.lastOrigin + inTile >=
                                  kernel.windows[dim].outputSize.getStatic();
}

void TileBuilder::addOutput(ArrayRef<int64_t> inTile) {
  SmallVector<Index> position, readable;
  for (auto [dim, range] : llvm::enumerate(tile.ranges)) {
    position.push_back(range.origin + inTile[dim]);
    Index last =
        kernel.windows[dim].outputSize - (dim == innermost ? tile.lanes : 1);
    readable.push_back(mayOverrun(dim, inTile[dim]) ? min(position[dim], last)
                                                    : position[dim]);
  }
  const PoolDim &inner = pool.dims[innermost];
  BodyVectorizer body(kernel, pool.reduction, kernel.getLoopIndices(readable),
                      lanes, tile.lanes > 1 ? inner.outputLoop : inner.tapLoop);
  for (const PoolDim &dim : pool.dims) {
    if (!dim.start)
      continue;
    body.compute(dim.start);
    body.compute(dim.length);
  }
  outputs.push_back({SmallVector<int64_t>(inTile), position, body});
}

Value TileBuilder::getStartValue(Output &output, unsigned accumulator) {
  Value start = pool.getFillValue(accumulator);
  if (!start)
    start = BodyVectorizer(output.body)
                .compute(linalg::GenericOp(pool.reduction)
                             .getRegionOutputArgs()[accumulator]);
  return broadcastToLanes(b, start, tile.lanes);
}

void TileBuilder::build() {
  Accumulators accumulators;
  for (Output &output : outputs)
    for (unsigned i = 0; i < pool.nextAccumulators.size(); ++i)
      accumulators.push_back(folder ? Value() : getStartValue(output, i));

  // Storing an output as soon as it is done frees its registers. But a GPU
  // wants all loads of a small tile under way before the first store.
  bool hasLoops =
      !llvm::all_of(llvm::seq<unsigned>(pool.dims.size()),
                    [&](unsigned d) { return kernel.isUnrolled(d); });
  bool isSmall =
      static_cast<int64_t>(outputs.size()) * lanes <= kMaxPendingOutputs;
  if (!hasLoops && !(kernel.schedule.isCuda() && isSmall)) {
    foldUnrolled(accumulators, Mask(), /*finishEach=*/true);
    return;
  }

  accumulators = loopOverTaps(/*dim=*/0, accumulators, Mask());
  if (kernel.schedule.dividesWindows()) {
    for (Value &partial : accumulators) {
      partial = folder->materialize(partial, lanes);
      if (tile.lanes == 1)
        partial = folder->combineLanes(partial);
    }
    if (team.merge)
      team.merge(accumulators, *folder);
  }
  for (auto [index, output] : llvm::enumerate(outputs))
    finish(output, getSlice(accumulators, index));
}

Accumulators TileBuilder::loopOverTaps(unsigned dim, Accumulators accumulators,
                                       Mask mask) {
  if (dim == pool.dims.size())
    return foldUnrolled(accumulators, mask);
  if (kernel.isUnrolled(dim))
    return loopOverTaps(dim + 1, accumulators, mask);

  // Where the tile's outputs agree on which taps count, only those are visited.
  const WindowAxis &window = kernel.windows[dim];
  const TileRange &range = tile.ranges[dim];
  SmallVector<Index, 2> begins{0}, ends{window.kernel};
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

  if (folder)
    for (Value &partial : accumulators)
      partial = folder->materialize(partial, lanes);
  if (kernel.schedule.dividesWindows() && dim == pool.getLastPooledDim())
    return loopOverShare(
        {max(begins.front(), begins.back()), min(ends.front(), ends.back())},
        accumulators, mask);
  return buildLoop(b, begins, ends, /*step=*/1, accumulators,
                   [&](const Index &tap, ValueRange carried) {
                     cursors[dim].tap = tap;
                     return loopOverTaps(dim + 1, carried, mask);
                   });
}

/// Lanes, then team members, take turns at `taps`. Whole rounds need no mask.
Accumulators TileBuilder::loopOverShare(const IndexRange &taps,
                                        Accumulators accumulators, Mask mask) {
  unsigned dim = pool.getLastPooledDim();
  int64_t tapLanes = kernel.schedule.getTapLanes();
  int64_t round = tapLanes * kernel.schedule.getSplit();
  Index own = team.member * tapLanes;

  Index rest = taps.begin;
  if (kernel.windows[dim].kernel.getConstant().value_or(round) >= round) {
    rest = taps.begin + floorDiv(taps.size(), round) * round;
    accumulators = buildLoop(b, taps.begin, rest, round, accumulators,
                             [&](const Index &tap, ValueRange carried) {
                               cursors[dim].tap = tap + own;
                               return foldUnrolled(carried, mask);
                             });
  }
  if ((taps.end - rest).is(0))
    return accumulators;

  // A last vector moves back into a window that is known to hold it, since few
  // CPUs have masked loads of every type.
  if (std::optional<int64_t> size = taps.size().getConstant();
      size >= round && !kernel.schedule.isCuda()) {
    cursors[dim].tap = taps.end - round;
    Accumulators last = foldUnrolled(accumulators, mask);
    if (folder->isIdempotent())
      return last;
    SmallVector<bool> isNew(round - *size % round, false);
    isNew.resize(round, true);
    Value lanesToKeep =
        arith::ConstantOp::create(b, b.getBoolVectorAttr(isNew));
    for (auto [next, old] : llvm::zip_equal(last, accumulators))
      next = arith::SelectOp::create(b, lanesToKeep, next, old);
    return last;
  }

  cursors[dim].tap = rest + own;
  Value counts;
  // On a GPU, a vector lies wholly inside or outside the window.
  if (tapLanes == 1 || kernel.schedule.isCuda()) {
    counts = buildIsLess(b, cursors[dim].tap, taps.end);
  } else {
    counts = vector::CreateMaskOp::create(
        b, VectorType::get(tapLanes, b.getI1Type()),
        (taps.end - rest).getValue(b));
  }
  return foldUnrolled(accumulators, mask.narrow(b, counts));
}

Accumulators TileBuilder::foldUnrolled(Accumulators accumulators, Mask mask,
                                       bool finishEach) {
  std::optional<SlidingTaps> sliding;
  if (!pool.hasTables)
    sliding.emplace(kernel, tile, cursors, mask, folder ? &*folder : nullptr);

  for (auto [index, output] : llvm::enumerate(outputs)) {
    MutableArrayRef<Value> own = getSlice(accumulators, index);
    if (!sliding || !folder)
      foldTapByTap(output, own, mask, sliding ? &*sliding : nullptr);
    else if (Value folded = sliding->foldWindow(output.inTile))
      own[0] = mask.select(b, folder->combine(own[0], folded), own[0]);
    if (finishEach)
      finish(output, own);
  }
  if (Value doubt = sliding ? sliding->getProbe().mayHaveSeenNaN() : Value())
    recomputeIf(doubt);
  return accumulators;
}

/// NaNs are rare, so the exact code is small and slow: one output at a time.
void TileBuilder::recomputeIf(Value condition) {
  OpBuilder::InsertionGuard guard(b);
  enterIf(b, condition);
  Kernel exact(kernel, pool);
  exact.schedule = ScheduleAttr::getScalar(b.getContext(), pool.dims.size());
  Tile single = {tile.ranges, /*lanes=*/1};
  auto loopFrom = [&](auto &self, unsigned dim) -> void {
    if (dim == pool.dims.size())
      return buildTile(exact, single);
    const TileRange &range = tile.ranges[dim];
    SmallVector<Index, 2> ends{range.origin + range.size};
    if (range.mayOverrun)
      ends.push_back(kernel.windows[dim].outputSize);
    buildLoop(b, range.origin, ends, [&](const Index &output) {
      single.ranges[dim] = TileRange::numbered(output, 1, kernel.windows[dim]);
      self(self, dim + 1);
    });
  };
  loopFrom(loopFrom, 0);
}

void TileBuilder::foldTapByTap(const Output &output,
                               MutableArrayRef<Value> accumulators, Mask mask,
                               SlidingTaps *sliding) {
  SmallVector<SmallVector<int64_t>> choices;
  for (auto [dim, window] : llvm::enumerate(kernel.windows))
    choices.push_back(llvm::to_vector(llvm::seq<int64_t>(
        kernel.isUnrolled(dim) ? window.kernel.getStatic() : 1)));

  forEachCombination(choices, [&](ArrayRef<int64_t> unrolled) {
    BodyVectorizer body = output.body;
    body.mask = mask;
    for (auto [dim, cursor, tap] :
         llvm::zip_equal(pool.dims, cursors, unrolled)) {
      if (!dim.isPooled())
        continue;
      const Index &index = body.loopIndices[*dim.tapLoop] = cursor.tap + tap;
      if (!dim.length || cursor.isClipped)
        continue;
      Value length = body.compute(dim.length), number = index.getValue(b);
      if (isa<VectorType>(length.getType()))
        number = broadcastToLanes(b, number, lanes);
      body.mask =
          body.mask.narrow(b, b.createOrFold<arith::CmpIOp>(
                                  arith::CmpIPredicate::ult, number, length));
    }
    if (sliding)
      body.bind(pool.tap, sliding->getTap(output.inTile, unrolled));

    SmallVector<Value> next;
    if (folder) {
      accumulators[0] = folder->materialize(accumulators[0], lanes);
      Value term = folder->toPartial(body.computeLanes(pool.combiner->term));
      next.push_back(folder->combine(accumulators[0], term));
    } else {
      for (auto [argument, accumulator] : llvm::zip_equal(
               linalg::GenericOp(pool.reduction).getRegionOutputArgs(),
               accumulators))
        body.bind(argument, accumulator);
      for (Value value : pool.nextAccumulators)
        next.push_back(body.computeLanes(value));
    }
    for (auto [accumulator, value] : llvm::zip_equal(accumulators, next))
      accumulator = body.mask.select(b, value, accumulator);
  });
}

void TileBuilder::finish(Output &output, ArrayRef<Value> accumulators) {
  Value stores = team.stores;
  for (auto [dim, inTile] : llvm::enumerate(output.inTile))
    if (mayOverrun(dim, inTile))
      stores = buildAnd(
          b, stores,
          buildIsLess(b, output.position[dim], kernel.windows[dim].outputSize));
  OpBuilder::InsertionGuard guard(b);
  enterIf(b, stores);

  if (const std::optional<Buffer> &staged = kernel.stagedFolds)
    return staged->store(folder->materialize(accumulators[0], tile.lanes),
                         staged->getOffset(output.position));

  SmallVector<Value> reduced(accumulators);
  if (folder) {
    Attribute fill;
    Value fillValue = pool.getFillValue(0);
    if (!fillValue || !matchPattern(fillValue, m_Constant(&fill)) ||
        fill != pool.combiner->identity)
      reduced[0] = folder->combine(folder->toPartial(getStartValue(output, 0)),
                                   reduced[0]);
    reduced[0] =
        folder->fromPartial(folder->materialize(reduced[0], tile.lanes));
  }
  buildEpilogue(kernel, output.position, tile.lanes, reduced);
}

void pooling::buildTile(const Kernel &kernel, const Tile &tile,
                        const Team &team) {
  TileBuilder(kernel, tile, team).build();
}
