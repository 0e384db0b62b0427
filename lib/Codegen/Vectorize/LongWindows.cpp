//===- LongWindows.cpp - Reduce the middle of long windows once -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Neighbouring windows that are longer than their tile have a middle in common,
// which a loop reduces once. The tiles of a box do the same on a larger scale,
// and so do its parts in turn:
//
//   box      . . . . [===================] . . . .
//   part 0   . . [===]                   . .
//   part 1           . .                 [===] . .
//
// Each level adds a few taps for each output, so the cost grows with the
// logarithm of the window. Nothing is subtracted.
//
//===----------------------------------------------------------------------===//

#include "TileVectorizer.h"

using namespace mlir;
using namespace mlir::pooling;

/// The most parts of a box or a part. More would read their taps more often,
/// and fewer would make more levels, each of which rounds a sum once more.
constexpr int64_t kMaxParts = 8;

Middle TileVectorizer::reduceMiddle(const TileContext &context,
                                    const Tile &tile, Span taps) {
  unsigned dim = *context.longDim;
  Tile first = tile;
  first.ranges[dim].size = 1;
  first.ranges[dim].mayOverrun = false;
  int64_t width = tile.lanes;
  bool isAlongLanes = dim == context.row.dim && tile.lanes > 1;
  if (isAlongLanes) {
    first.lanes = 1;
    // One vector of partial results would be bound by latency.
    if (context.target.hasMaskedLoads(
            getBitWidth(context.pool.getStoredType())))
      width *= 2;
  }
  TileContext looped =
      context.withLoops(width, isAlongLanes ? LaneUse::Taps : LaneUse::Outputs);
  looped.mayReadPastRow = context.mayReadPastRow;
  TileVectorizer builder(looped, first);
  const PartialReducer &reducer = *builder.reducer;

  const Middle *known = context.middle;
  SmallVector<IndexRange, 2> pieces{{taps.begin, taps.end}};
  if (known)
    pieces = {{taps.begin, known->begin},
              {known->begin + known->size, taps.end}};
  builder.mostLoopedTaps = taps.size() - (known ? known->size : 0);
  Accumulators none(builder.outputs.size()), partials = none;
  for (const IndexRange &piece : pieces) {
    builder.loopedTaps = piece;
    for (auto [partial, own] :
         llvm::zip_equal(partials, builder.loopOverAllTaps(none)))
      partial = reducer.combine(partial, own);
  }

  Middle middle{taps.begin, taps.size(), {}};
  for (auto [output, partial] : llvm::zip_equal(builder.outputs, partials))
    middle.partials[output.inTile] =
        reducer.combine(known ? known->partials.at(output.inTile) : Value(),
                        isAlongLanes ? reducer.combineLanes(partial) : partial);
  return middle;
}

/// Returns for each output the reduction of the gap: the taps along the long
/// dimension that all windows of the tile have in common.
Accumulators TileVectorizer::reduceGap(const TileAxis &axis) {
  Middle middle = reduceMiddle(
      context, tile,
      {axis.gap.begin - axis.used.begin, axis.gap.end - axis.used.begin});
  for (Value &partial : llvm::make_second_range(middle.partials)) {
    partial = broadcastToLanes(b, partial, lanes);
    if (context.defersNaN)
      probe.watch(partial);
  }
  return llvm::map_to_vector(outputs, [&](const OutputVector &output) {
    SmallVector<int64_t> place = output.inTile;
    place[*context.longDim] = 0;
    return middle.partials.at(place);
  });
}

/// Calls `body` on parts of `size` that cover `box` along the long dimension.
/// The last moves back, so it overruns only if it is the only one.
static void
loopOverParts(const TileContext &context, const Tile &box, int64_t size,
              function_ref<void(const TileContext &, const Tile &)> body) {
  unsigned dim = *context.longDim;
  const TileRange &range = box.ranges[dim];
  const WindowAxis &window = context.windows[dim];
  Index count = range.size;
  if (range.mayOverrun)
    count = min(count, window.outputSize - range.origin);
  buildLoop(context.b, Index(0), ceilDiv(count, size),
            [&](const Index &number) {
              Index offset = min(number * size, max(count - size, 0));
              Tile part = box;
              TileRange &own = part.ranges[dim];
              own.origin = range.origin + offset;
              own.size = size;
              own.alignment = 1;
              if (own.lastOrigin)
                *own.lastOrigin += range.size - size;

              TileContext inner = context;
              std::optional<Middle> moved;
              if (context.middle) {
                inner.middle = &moved.emplace(*context.middle);
                moved->begin = moved->begin - offset * window.stride;
              }
              body(inner, part);
            });
}

/// A tile along the lanes cannot mask more than one vector of its stores.
static void vectorizeTileOfBox(const TileContext &context, const Tile &tile) {
  unsigned dim = *context.longDim;
  const TileRange &range = tile.ranges[dim];
  if (!range.mayOverrun || dim != context.row.dim || range.size <= tile.lanes ||
      tile.lanes == 1)
    return vectorizeTile(context, tile);
  Tile whole = tile;
  whole.ranges[dim].mayOverrun = false;
  buildIf(
      context.b, context.windows[dim].outputSize - range.origin - range.size,
      [&] { vectorizeTile(context, whole); },
      [&] { loopOverParts(context, tile, tile.lanes, vectorizeTile); });
}

/// Cuts `numTiles` into as few levels as possible, and so that the last part
/// repeats as little as possible of the one before it.
static int64_t countTilesOfPart(int64_t numTiles) {
  int64_t most = 1;
  while (most * kMaxParts < numTiles)
    most *= kMaxParts;
  return *llvm::min_element(
      llvm::to_vector(llvm::reverse(llvm::seq_inclusive(
          llvm::divideCeilSigned(numTiles, kMaxParts), most))),
      [&](int64_t lhs, int64_t rhs) {
        return llvm::mod(-numTiles, lhs) < llvm::mod(-numTiles, rhs);
      });
}

void pooling::vectorizeBox(const TileContext &context, const Tile &box) {
  unsigned dim = *context.longDim;
  int64_t size = box.ranges[dim].size, tile = context.schedule.getTile()[dim];
  if (size <= tile)
    return vectorizeTileOfBox(context, box);

  TileContext inner = context;
  Middle middle;
  if (Span taps = findSharedTaps(context.windows[dim], size,
                                 dim == context.row.dim ? box.lanes : 1);
      taps.size() != 0) {
    middle = TileVectorizer::reduceMiddle(context, box, taps);
    inner.middle = &middle;
  }
  loopOverParts(inner, box,
                tile * countTilesOfPart(llvm::divideCeilSigned(size, tile)),
                vectorizeBox);
}
