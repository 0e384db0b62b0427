//===- TileBuilder.cpp - Compute and store one tile -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileBuilder.h"

#include "BodyVectorizer.h"
#include "Epilogue.h"
#include "Loops.h"
#include "SharedTaps.h"
#include "Subtiles.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

#include <deque>

using namespace mlir;
using namespace mlir::pooling;

/// The most outputs that a GPU thread holds back until all are done.
constexpr int64_t kMaxPendingOutputs = 32;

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
  Accumulators foldGap(const TileAxis &axis);
  Accumulators foldUnrolled(Accumulators accumulators, Mask mask,
                            bool finishEach = false);
  /// Binds in `body` what it reads at a tap, and returns where that tap counts.
  using TapBinder = function_ref<std::optional<Mask>(
      BodyVectorizer &body, const Output &, ArrayRef<int64_t> tap)>;
  std::optional<Mask> findValidLanes(TapLoader &loader, const Output &output,
                                     ArrayRef<int64_t> tap) const;
  Mask compareWithLengths(BodyVectorizer &body) const;
  void foldTapByTap(const Output &output, MutableArrayRef<Value> accumulators,
                    Mask mask, TapBinder bindTap);

  void finishAll(Accumulators accumulators);
  void finish(Output &output, ArrayRef<Value> accumulators,
              const Index &numStored);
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
  unsigned rowDim;
  /// The accumulators' lanes, whether they hold outputs or taps.
  int64_t lanes;
  /// The lanes that hold outputs of the tile: all, unless its row is shorter.
  int64_t numUsed;
  /// If the results may end within the tile's row, the elements that are left
  /// of theirs, and the lanes that hold those. Only a first pass then has
  /// several vectors in a row.
  std::optional<Index> numLeft;
  Mask liveLanes;
  /// If set, loops visit only these taps.
  std::optional<Span> loopedTaps;
  std::optional<Folder> folder;
  NaNProbe probe;
  std::vector<Output> outputs;
  SmallVector<TapCursor> cursors;
};
} // namespace

//===----------------------------------------------------------------------===//
// Outputs
//===----------------------------------------------------------------------===//

TileBuilder::TileBuilder(const Kernel &kernel, const Tile &tile,
                         const Team &team)
    : kernel(kernel), pool(kernel.pool), b(kernel.b), tile(tile), team(team),
      rowDim(kernel.row.dim), lanes(tile.lanes * kernel.schedule.getTapLanes()),
      probe(b), cursors(pool.dims.size()) {
  if (pool.combiner)
    folder.emplace(kernel);

  const TileRange &row = tile.ranges[rowDim];
  int64_t pixelSize = kernel.row.pixelSize, rowSize = row.size * pixelSize;
  numUsed = std::min(tile.lanes, rowSize);
  if (row.mayOverrun && tile.lanes > 1 && !kernel.schedule.isCuda()) {
    numLeft = (kernel.windows[rowDim].outputSize - row.origin) * pixelSize;
    SmallVector<int64_t> steps =
        llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
          return std::min(lane, numUsed - 1);
        });
    liveLanes.perLane =
        buildLanesBelow(b, steps, numUsed, *numLeft, /*bits=*/32);
  }

  // Few partial folds are live if outputs advance slowest along the dimension
  // that is folded last.
  SmallVector<unsigned> order = tile.getFoldOrder(rowDim);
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
    // On a CPU, an output past the end is stored over the last, and before it.
    if (!kernel.schedule.isCuda() && mayOverrun(dim, offsets.back()))
      std::reverse(offsets.begin(), offsets.end());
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
  if (!range.mayOverrun || inTile == 0 || (numLeft && dim == rowDim))
    return false;
  return !range.lastOrigin || *range.lastOrigin + inTile >=
                                  kernel.windows[dim].outputSize.getStatic();
}

void TileBuilder::addOutput(ArrayRef<int64_t> inTile) {
  // The vectors of a CPU's row are constants away from one origin.
  int64_t inRow =
      kernel.schedule.isCuda() || tile.lanes == 1 ? 0 : inTile[rowDim];
  SmallVector<Index> position, readable;
  for (auto [dim, range] : llvm::enumerate(tile.ranges)) {
    position.push_back(range.origin + inTile[dim] -
                       (dim == rowDim ? inRow : 0));
    Index last =
        kernel.windows[dim].outputSize - (dim == rowDim ? tile.lanes : 1);
    readable.push_back(mayOverrun(dim, inTile[dim]) ? min(position[dim], last)
                                                    : position[dim]);
  }
  auto spread = [&](ArrayRef<Index> first) {
    return kernel.spread(first, inRow, tile.lanes, numUsed);
  };
  BodyVectorizer body(kernel, pool.reduction, kernel.getLoops(spread(readable)),
                      lanes);
  body.mask = liveLanes;
  for (const PoolDim &dim : pool.dims) {
    if (!dim.start)
      continue;
    body.compute(dim.start);
    body.compute(dim.length);
  }
  outputs.push_back({SmallVector<int64_t>(inTile),
                     spread(kernel.schedule.isCuda() ? position : readable),
                     body});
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
  if (hasLoops || numLeft || (kernel.schedule.isCuda() && isSmall))
    return finishAll(loopOverTaps(/*dim=*/0, accumulators, Mask()));
  foldUnrolled(accumulators, Mask(), /*finishEach=*/true);
  recomputeIf(probe.mayHaveSeenNaN());
}

//===----------------------------------------------------------------------===//
// Loops over taps
//===----------------------------------------------------------------------===//

Accumulators TileBuilder::loopOverTaps(unsigned dim, Accumulators accumulators,
                                       Mask mask) {
  if (dim == pool.dims.size())
    return foldUnrolled(accumulators, mask);
  if (kernel.isUnrolled(dim))
    return loopOverTaps(dim + 1, accumulators, mask);

  // Where the tile's outputs agree on which taps count, only those are visited.
  const WindowAxis &window = kernel.windows[dim];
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
    Value lanesToKeep = buildLaneMask(b, isNew);
    for (auto [next, old] : llvm::zip_equal(last, accumulators))
      next = arith::SelectOp::create(b, lanesToKeep, next, old);
    return last;
  }

  cursors[dim].tap = rest + own;
  // On a GPU, a vector lies wholly inside or outside the window.
  Value counts = tapLanes == 1 || kernel.schedule.isCuda()
                     ? buildIsLess(b, cursors[dim].tap, taps.end)
                     : buildFirstLanes(b, taps.end - rest, tapLanes,
                                       getBitWidth(pool.tap.getType()));
  return foldUnrolled(accumulators, mask.narrow(b, counts));
}

/// Returns for each output the fold of the gap, which is a part of the first
/// window along the long dimension.
Accumulators TileBuilder::foldGap(const TileAxis &axis) {
  unsigned dim = *kernel.longDim;
  Tile first = tile;
  first.ranges[dim].size = 1;
  first.ranges[dim].mayOverrun = false;
  int64_t width = tile.lanes;
  bool isAlongLanes = dim == rowDim && tile.lanes > 1;
  if (isAlongLanes) {
    first.lanes = 1;
    // One vector of partial folds would be bound by latency.
    width *= hasCheapMasks(pool.getStoredType(), width) ? 2 : 1;
  }
  Kernel looped =
      kernel.withLoops(width, isAlongLanes ? LaneUse::Taps : LaneUse::Outputs);
  TileBuilder builder(looped, first, team);
  builder.loopedTaps = {axis.gap.begin - axis.used.begin,
                        axis.gap.end - axis.used.begin};
  Accumulators folds = builder.loopOverTaps(
      /*dim=*/0, Accumulators(builder.outputs.size()), Mask());

  std::map<SmallVector<int64_t>, Value> byPlace;
  for (auto [output, fold] : llvm::zip_equal(builder.outputs, folds)) {
    Value &own = byPlace[output.inTile] = broadcastToLanes(
        b, isAlongLanes ? builder.folder->combineLanes(fold) : fold, lanes);
    if (kernel.schedule.getDeferNan())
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

Accumulators TileBuilder::foldUnrolled(Accumulators accumulators, Mask mask,
                                       bool finishEach) {
  std::optional<TapLoader> loader = TapLoader::get(kernel, tile, cursors, mask);
  if (kernel.longDim && loader->getAxis(*kernel.longDim).gap.size() != 0)
    accumulators = foldGap(loader->getAxis(*kernel.longDim));

  bool foldsApart = loader && pool.isSeparable();
  std::deque<SharedTaps> shared;
  if (foldsApart)
    shared.emplace_back(kernel, tile, *loader, pool.combiner->term, &*folder,
                        kernel.schedule.getDeferNan() ? &probe : nullptr);
  else if (loader)
    for (Value inBody : pool.getSharedValues())
      shared.emplace_back(kernel, tile, *loader, inBody);

  auto bindTap = [&](BodyVectorizer &body, const Output &output,
                     ArrayRef<int64_t> tap) -> std::optional<Mask> {
    if (!loader)
      return compareWithLengths(body);
    // A sliding window's pads are folded like taps.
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
    if (!foldsApart)
      foldTapByTap(output, own, mask, bindTap);
    else if (Value folded = shared.front().foldWindow(output.inTile))
      own[0] = mask.select(b, folder->combine(own[0], folded), own[0]);
    if (finishEach)
      finish(output, own, numUsed);
  }
  return accumulators;
}

std::optional<Mask> TileBuilder::findValidLanes(TapLoader &loader,
                                                const Output &output,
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

Mask TileBuilder::compareWithLengths(BodyVectorizer &body) const {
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

void TileBuilder::foldTapByTap(const Output &output,
                               MutableArrayRef<Value> accumulators, Mask mask,
                               TapBinder bindTap) {
  SmallVector<SmallVector<int64_t>> choices;
  for (auto [dim, window] : llvm::enumerate(kernel.windows))
    choices.push_back(llvm::to_vector(llvm::seq<int64_t>(
        kernel.isUnrolled(dim) ? window.kernel.getStatic() : 1)));

  forEachCombination(choices, [&](ArrayRef<int64_t> unrolled) {
    BodyVectorizer body = output.body;
    for (auto [dim, cursor, tap] :
         llvm::zip_equal(pool.dims, cursors, unrolled))
      if (dim.isPooled())
        body.loops[*dim.tapLoop] = {cursor.tap + tap};
    if (kernel.schedule.getTapLanes() > 1)
      body.loops[*pool.dims[rowDim].tapLoop].steps =
          llvm::to_vector(llvm::seq(lanes));
    std::optional<Mask> valid = bindTap(body, output, unrolled);
    if (!valid)
      return;
    Mask counts = mask.narrow(b, *valid);
    body.mask = body.mask.narrow(b, counts);

    if (folder) {
      Value term = folder->toPartial(body.computeLanes(pool.combiner->term));
      if (counts.uniform || counts.perLane)
        term = counts.select(b, term, folder->materialize({}, lanes));
      accumulators[0] = folder->combine(accumulators[0], term);
      return;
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
}

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

void TileBuilder::finishAll(Accumulators accumulators) {
  if (kernel.schedule.dividesWindows()) {
    for (Value &partial : accumulators) {
      partial = folder->materialize(partial, lanes);
      if (tile.lanes == 1)
        partial = folder->combineLanes(partial);
    }
    if (team.merge)
      team.merge(accumulators, *folder);
  }
  auto store = [&](const Index &count) {
    for (auto [index, output] : llvm::enumerate(outputs))
      finish(output, getSlice(accumulators, index), count);
  };
  Value doubt = probe.mayHaveSeenNaN();
  // The folds of a first pass have room for all lanes.
  if (!numLeft || kernel.stagedFolds) {
    store(numUsed);
    return recomputeIf(doubt);
  }

  // One branch takes both rare cases, and both of its sides store. Otherwise
  // LLVM sinks the probe or the folds into it, and spills what they read.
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

void TileBuilder::finish(Output &output, ArrayRef<Value> accumulators,
                         const Index &numStored) {
  Value stores = team.stores;
  for (auto [dim, inTile] : llvm::enumerate(output.inTile))
    if (kernel.schedule.isCuda() && mayOverrun(dim, inTile))
      stores = buildAnd(b, stores,
                        buildIsLess(b, output.position[dim].first,
                                    kernel.windows[dim].outputSize));
  OpBuilder::InsertionGuard guard(b);
  enterIf(b, stores);

  SmallVector<Value> reduced(accumulators);
  if (folder) {
    Attribute fill;
    Value fillValue = pool.getFillValue(0);
    bool startsFromIdentity = fillValue &&
                              matchPattern(fillValue, m_Constant(&fill)) &&
                              fill == pool.combiner->identity;
    if (!startsFromIdentity && !kernel.stagedFolds)
      reduced[0] = folder->combine(folder->toPartial(getStartValue(output, 0)),
                                   reduced[0]);
    reduced[0] =
        folder->fromPartial(folder->materialize(reduced[0], tile.lanes));
  }
  if (const std::optional<Buffer> &staged = kernel.stagedFolds)
    return staged->store(reduced[0], staged->getLaneOffset(output.position),
                         numStored);
  // Idle lanes are poison, which the epilogue must not divide by or look up.
  if (numUsed < tile.lanes && !pool.epilogue.empty())
    for (Value &value : reduced)
      value = buildShuffles(
          b, llvm::map_to_vector(llvm::seq(tile.lanes), [&](int64_t lane) {
            return Lane{value, std::min(lane, numUsed - 1)};
          }));
  buildEpilogue(kernel, output.position, tile.lanes, numStored,
                numStored.getConstant() ? Mask() : liveLanes, reduced);
}

/// The code for rare cases is small: one vector at a time, with loops.
static void buildRareTile(const Kernel &kernel, Tile tile) {
  Kernel exact = kernel.withLoops(tile.lanes, LaneUse::Outputs);
  tile.mayReadPastRow = false;
  loopOverVectors(
      exact, tile, llvm::to_vector(llvm::seq<unsigned>(tile.ranges.size())),
      [&](const Tile &vector) { TileBuilder(exact, vector, Team()).build(); });
}

void TileBuilder::recomputeIf(Value condition) {
  if (!condition)
    return;
  OpBuilder::InsertionGuard guard(b);
  enterIf(b, condition);
  buildRareTile(kernel, tile);
}

/// Whether `tile` would mask its loads, on a CPU that cannot do so cheaply.
static bool hasCostlyMasks(const Kernel &kernel, const Tile &tile) {
  const TileRange &row = tile.ranges[kernel.row.dim];
  return !kernel.schedule.isCuda() && !kernel.pool.hasTables &&
         !kernel.stagedSource && tile.lanes > 1 && !row.isInterior &&
         !row.origin.getConstant() &&
         !hasCheapMasks(kernel.pool.getStoredType(), tile.lanes);
}

void pooling::buildTile(const Kernel &kernel, const Tile &tile,
                        const Team &team) {
  if (!hasCostlyMasks(kernel, tile))
    return TileBuilder(kernel, tile, team).build();

  // Lanes past the ends of a row lie in other rows, except in the first and
  // last few of the source.
  SmallVector<Index> first, last;
  for (auto [dim, range] : llvm::enumerate(tile.ranges)) {
    IndexRange reach = kernel.getReach(dim, range.origin, range.size);
    auto clip = [&, own = dim](const Index &position) {
      return own == kernel.row.dim
                 ? position
                 : min(max(position, 0), kernel.windows[own].inputSize - 1);
    };
    first.push_back(clip(reach.begin));
    last.push_back(clip(reach.end - 1));
  }
  const Buffer &source = kernel.getSource();
  Tile inside = tile;
  inside.mayReadPastRow = true;
  buildIf(
      kernel.b,
      {source.getOffset(first) - tile.lanes,
       source.getNumElements() - source.getOffset(last) - tile.lanes},
      [&] { TileBuilder(kernel, inside, team).build(); },
      [&] { buildRareTile(kernel, tile); });
}
