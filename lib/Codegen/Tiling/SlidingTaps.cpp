//===- SlidingTaps.cpp - Share work between the windows of a tile ---------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "SlidingTaps.h"

#include "BodyVectorizer.h"

using namespace mlir;
using namespace mlir::pooling;

SlidingTaps::SlidingTaps(const Kernel &kernel, const Tile &tile,
                         ArrayRef<TapCursor> cursors, Mask mask,
                         const Folder *folder)
    : kernel(kernel), tile(tile), folder(folder),
      loader(kernel, tile, cursors, mask), probe(kernel.b),
      innermost(kernel.pool.getInnermostDim()),
      order(tile.getFoldOrder(innermost)) {}

Value SlidingTaps::memoize(Point key, ArrayRef<int64_t> suffix,
                           function_ref<Value()> build) {
  llvm::append_range(key, suffix);
  auto [entry, isNew] = values.try_emplace(std::move(key));
  if (isNew)
    entry->second = build();
  return entry->second;
}

Value SlidingTaps::load(const Point &offsets, int64_t width) {
  const Pool &pool = kernel.pool;
  Value tap = loader.load(offsets, width);
  if (!tap && folder && pool.canSkipPadding)
    return {};
  if (!tap)
    tap = loader.getPadding(width);
  if (!folder)
    return tap;
  BodyVectorizer body(kernel, pool.reduction, /*loopIndices=*/{}, width,
                      /*laneLoop=*/std::nullopt);
  body.bind(pool.tap, tap);
  Value term = body.computeLanes(pool.combiner->term);
  if (kernel.schedule.getDeferNan())
    probe.watch(term);
  return folder->toPartial(term);
}

Value SlidingTaps::fold(const Point &point, int64_t width, unsigned depth) {
  return memoize(point, {width, depth}, [&] {
    return depth == 0 ? load(point, width) : foldAlong(point, width, depth);
  });
}

Value SlidingTaps::foldAlong(Point point, int64_t width, unsigned depth) {
  unsigned dim = order[depth - 1];
  const WindowAxis &window = kernel.windows[dim];
  int64_t output = point[dim], numTaps = loader.getNumTaps(dim);

  // Overlapping windows form groups that all hold one pivot: the first tap of
  // the last. Each joins a fold that grows back from the pivot to one that
  // grows on from it, so it costs about three steps however long it is.
  int64_t groupSize = window.dilation == 1
                          ? std::max<int64_t>((numTaps - 1) / window.stride, 1)
                          : 1;
  int64_t lastInGroup =
      std::min((output / groupSize + 1) * groupSize, tile.ranges[dim].size) - 1;
  int64_t pivot = loader.getOffset(dim, lastInGroup, 0);
  auto grow = [&](int64_t from, int64_t step, int64_t count) {
    Value folded;
    for (int64_t i = 0; i < count; ++i) {
      point[dim] = from + i * step;
      folded = memoize(point, {width, depth, from, step}, [&] {
        return folder->combine(folded, fold(point, width, depth - 1));
      });
    }
    return folded;
  };
  int64_t numBefore = (lastInGroup - output) * window.stride;
  Value before = grow(pivot - 1, -1, numBefore);
  return folder->combine(before,
                         grow(pivot, window.dilation, numTaps - numBefore));
}

Row &SlidingTaps::getRow(Point point, unsigned depth) {
  point[innermost] = 0;
  auto fetch = [this, point, depth](Chunk chunk) mutable {
    point[innermost] = chunk.offset;
    return fold(point, chunk.width, depth);
  };
  bool fetchesAreLoads = depth == 0 || loader.getNumTaps(innermost) == 1 ||
                         llvm::all_of(order, [&](unsigned dim) {
                           return loader.getNumTaps(dim) == 1;
                         });
  return rows
      .try_emplace(point, kernel, loader, folder, tile.lanes, fetch,
                   fetchesAreLoads)
      .first->second;
}

Value SlidingTaps::getTap(ArrayRef<int64_t> output, ArrayRef<int64_t> tap) {
  Point offsets;
  for (unsigned dim = 0; dim < output.size(); ++dim)
    offsets.push_back(loader.getOffset(dim, output[dim], tap[dim]));
  if (tile.lanes == 1)
    return fold(offsets, /*width=*/1, /*depth=*/0);
  return getRow(offsets, /*depth=*/0).getTaps(offsets[innermost]);
}

Value SlidingTaps::foldWindow(ArrayRef<int64_t> output) {
  Point point(output);
  if (tile.lanes == 1)
    return fold(point, kernel.schedule.getTapLanes(), order.size());
  return getRow(point, order.size())
      .foldWindows(loader.getOffset(innermost, output[innermost], 0),
                   loader.getNumTaps(innermost));
}
