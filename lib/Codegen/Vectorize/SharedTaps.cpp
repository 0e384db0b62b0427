//===- SharedTaps.cpp - Shares work within a tile -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "SharedTaps.h"

using namespace mlir;
using namespace mlir::pooling;

SharedTaps::SharedTaps(const TileContext &context, const Tile &tile,
                       TapLoader &loader, Value inBody,
                       const PartialReducer *reducer, NaNProbe *probe)
    : context(context), tile(tile), loader(loader), inBody(inBody),
      reducer(reducer), probe(probe), rowDim(context.row.dim),
      order(tile.getReductionOrder(rowDim)) {
  if (tile.lanes > 1)
    order.pop_back();
}

Value SharedTaps::memoize(Point key, ArrayRef<int64_t> suffix,
                          function_ref<Value()> build) {
  llvm::append_range(key, suffix);
  auto [entry, isNew] = values.try_emplace(std::move(key));
  if (isNew)
    entry->second = build();
  return entry->second;
}

Value SharedTaps::load(const Point &offsets, int64_t width) {
  Value value = loader.load(inBody, offsets, width);
  if (value && probe)
    probe->watch(value);
  return value && reducer ? reducer->toPartial(value) : value;
}

Value SharedTaps::reduce(const Point &point, int64_t width, unsigned depth) {
  return memoize(point, {width, depth}, [&] {
    return depth == 0 ? load(point, width) : reduceAlong(point, width, depth);
  });
}

/// Splits the windows of `axis` into groups that each have a tap in common, and
/// returns the last in the group of `output`.
static int64_t findLastInGroup(const TileAxis &axis, int64_t output) {
  if (axis.dilation != 1)
    return output;
  ArrayRef<Taps> windows = axis.windows;
  int64_t end = 0;
  for (int64_t next = 0; next < static_cast<int64_t>(windows.size()); ++next) {
    Taps own = windows[next];
    bool joins = next > 0 && own.first >= windows[next - 1].first &&
                 own.first + axis.stride < end && own.first + own.count >= end;
    if (joins)
      continue;
    if (next > output)
      return next - 1;
    end = own.first + own.count;
  }
  return static_cast<int64_t>(windows.size()) - 1;
}

Value SharedTaps::scan(Point point, int64_t width, unsigned depth, int64_t from,
                       int64_t step, int64_t count) {
  unsigned dim = order[depth - 1];
  if (int64_t length = reducer->getChainLength(); count > length) {
    int64_t head = length * llvm::bit_floor<uint64_t>((count - 1) / length);
    point[dim] = from;
    return memoize(point, {width, depth, from, step, count}, [&] {
      Value first = scan(point, width, depth, from, step, head);
      return reducer->combine(
          first,
          scan(point, width, depth, from + head * step, step, count - head));
    });
  }
  Value partial;
  for (int64_t i = 0; i < count; ++i) {
    point[dim] = loader.getAxis(dim).skipGap(from + i * step);
    partial = memoize(point, {width, depth, from, step}, [&] {
      return reducer->combine(partial, reduce(point, width, depth - 1));
    });
  }
  return partial;
}

Value SharedTaps::reduceAlong(Point point, int64_t width, unsigned depth) {
  unsigned dim = order[depth - 1];
  const TileAxis &axis = loader.getAxis(dim);
  Taps own = axis.windows[point[dim]];

  // The van Herk/Gil-Werman algorithm. The windows of a group all hold one
  // pivot, the first tap of the last. Each joins a suffix scan that ends before
  // the pivot to a prefix scan from it, in about three steps however long it
  // is.
  int64_t pivot = axis.windows[findLastInGroup(axis, point[dim])].first;
  int64_t numBefore = pivot - own.first;
  Value before = scan(point, width, depth, pivot - 1, -1, numBefore);
  return reducer->combine(before, scan(point, width, depth, pivot,
                                       axis.dilation, own.count - numBefore));
}

/// Pads along the row are dropped once, after the other dimensions are reduced.
Value SharedTaps::fetch(Point point, Chunk chunk, unsigned depth) {
  point[rowDim] = chunk.offset;
  return memoize(point, {chunk.width}, [&]() -> Value {
    Value value = reduce(point, chunk.width, depth);
    Value counts = value ? loader.getLanesToReduce(chunk) : Value();
    if (!counts)
      return value;
    return arith::SelectOp::create(context.b, counts, value,
                                   reducer->materialize({}, chunk.width));
  });
}

RowShuffler &SharedTaps::getRow(Point point, unsigned depth) {
  point[rowDim] = 0;
  if (auto known = rows.find(point); known != rows.end())
    return known->second;

  const Pool &pool = context.pool;
  auto hasOneTap = [&](unsigned dim) {
    return llvm::all_of(loader.getAxis(dim).windows,
                        [](Taps taps) { return taps.count <= 1; });
  };
  // The term of a table, such as a quotient, is worth computing only once.
  bool fetchesAreLoads = !pool.dims[rowDim].isPooled() || !reducer ||
                         (!pool.hasTables && (hasOneTap(rowDim) ||
                                              llvm::all_of(order, hasOneTap)));
  return rows
      .try_emplace(
          point, context, loader, reducer, tile.lanes,
          [this, point, depth](Chunk chunk) {
            return fetch(point, chunk, depth);
          },
          fetchesAreLoads)
      .first->second;
}

Value SharedTaps::getTap(ArrayRef<int64_t> output, ArrayRef<int64_t> tap) {
  Point offsets;
  for (unsigned dim = 0; dim < output.size(); ++dim) {
    const TileAxis &axis = loader.getAxis(dim);
    offsets.push_back(axis.windows[output[dim]].first +
                      tap[dim] * axis.dilation);
  }
  if (tile.lanes == 1)
    return reduce(offsets, /*width=*/1, /*depth=*/0);
  return getRow(offsets, /*depth=*/0).getTaps(output[rowDim], tap[rowDim]);
}

Value SharedTaps::reduceWindow(ArrayRef<int64_t> output) {
  Point point(output);
  if (tile.lanes == 1)
    return reduce(point, context.schedule.getTapLanes(), order.size());
  return getRow(point, order.size()).reduceWindows(output[rowDim]);
}
