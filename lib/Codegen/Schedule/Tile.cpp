//===- Tile.cpp - A block of outputs, and its parts -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Tile.h"

#include "../Builders/Loops.h"

using namespace mlir;
using namespace mlir::pooling;

/// Wider pads get an interior tile even if their edge can be repeated.
constexpr int64_t kMaxFreePads = 2;

SmallVector<unsigned> Tile::getReductionOrder(unsigned rowDim) const {
  return orderReductions(
      llvm::map_to_vector(ranges, std::mem_fn(&TileRange::size)),
      lanes > 1 ? std::optional(rowDim) : std::nullopt);
}

TileRange TileRange::numbered(const Index &number, int64_t size,
                              const WindowAxis &window) {
  std::optional<int64_t> outputs = window.outputSize.getConstant();
  if (outputs && *outputs <= size)
    return fixed(0, *outputs);
  TileRange range{number * size, size};
  range.alignment = size;
  range.mayOverrun = size > 1 && (!outputs || *outputs % size != 0);
  if (outputs)
    range.lastOrigin = (*outputs - 1) / size * size;
  return range;
}

/// Repeating an edge and clipping a loop cost nothing for each tap, but each
/// guarded position takes a register unless a row of vectors shares it.
static bool hasFreeGuards(const ScheduledPool &scheduled,
                          const TileRange &range, unsigned dim) {
  const Pool &pool = scheduled.pool;
  const WindowAxis &window = scheduled.windows[dim];
  bool hasNarrowPads =
      (window.low + window.high).getConstant().value_or(INT64_MAX) <=
      kMaxFreePads;
  if (window.hasBorder())
    return false;
  return (pool.canRepeatEdge(dim) &&
          (hasNarrowPads || pool.dims[scheduled.row.dim].isPooled())) ||
         (!scheduled.isUnrolled(dim) && range.size == 1 && pool.canSkipPadding);
}

bool pooling::gainsFromInterior(const ScheduledPool &scheduled,
                                const TileRange &range, unsigned dim,
                                bool branchesAnyway) {
  const PoolDim &known = scheduled.pool.dims[dim];
  if (range.lastOrigin == range.firstOrigin)
    return false;
  if (known.inverse)
    return scheduled.getPeriod(dim) != 0 &&
           !(known.window.outputSize -
             known.inverse->windows.spannedInside().size())
                .is(0);
  if (known.window.low.is(0) && known.window.high.is(0))
    return false;
  // Spare the code of an interior that no tile lies in.
  Index room = known.window.interior().size() - range.size;
  return (branchesAnyway || !hasFreeGuards(scheduled, range, dim)) &&
         room.getConstant().value_or(0) >= 0;
}

void pooling::branchOnInterior(const ScheduledPool &scheduled, const Tile &tile,
                               ArrayRef<unsigned> dims, TileBody body) {
  SmallVector<Index> conditions;
  Tile interior = tile;
  // With dynamic sizes a guard takes a multiplication, and a branch is certain.
  // Along a CPU's row, guards are masks.
  bool mustBranch = llvm::any_of(dims, [&](unsigned dim) {
    return (tile.ranges[dim].mayOverrun && !tile.ranges[dim].lastOrigin) ||
           (dim == scheduled.row.dim && tile.lanes > 1 &&
            !scheduled.target.needsAlignedVectors());
  });
  for (unsigned dim : dims) {
    TileRange &range = interior.ranges[dim];
    const WindowAxis &window = scheduled.windows[dim];
    if (std::exchange(range.mayOverrun, false)) {
      conditions.push_back(window.outputSize - range.origin - range.size);
      if (range.lastOrigin)
        range.lastOrigin = (window.outputSize.getStatic() - range.size) /
                           range.alignment * range.alignment;
    }
    if (!gainsFromInterior(scheduled, range, dim, mustBranch))
      continue;
    IndexRange reach = scheduled.getReach(dim, range.origin, range.size);
    llvm::append_values(conditions, reach.begin, window.inputSize - reach.end);
    range.isInterior = true;
  }
  buildIf(
      scheduled.b, conditions, [&] { body(interior); }, [&] { body(tile); });
}

void pooling::loopOverVectors(const ScheduledPool &scheduled, const Tile &tile,
                              ArrayRef<unsigned> dims, TileBody body) {
  if (dims.empty())
    return body(tile);
  unsigned dim = dims.front();
  const TileRange &range = tile.ranges[dim];
  bool isRow = dim == scheduled.row.dim && tile.lanes > 1;
  int64_t step = isRow ? tile.lanes / scheduled.row.pixelSize : 1;
  bool isInPixel = scheduled.row.pixelSize > 1 && dim == scheduled.row.dim + 1;
  if (range.size <= step || isInPixel)
    return loopOverVectors(scheduled, tile, dims.drop_front(), body);

  Index size = range.size;
  if (range.mayOverrun)
    size = min(size, scheduled.windows[dim].outputSize - range.origin);
  buildLoop(scheduled.b, Index(0), ceilDiv(size, step),
            [&](const Index &number) {
              Tile part = tile;
              TileRange &own = part.ranges[dim];
              // A last vector that would stick out moves back.
              Index offset = number * step;
              if (step > 1 && (range.mayOverrun || range.size % step != 0))
                offset = min(offset, max(size - step, 0));
              own.origin = range.origin + offset;
              own.size = step;
              own.alignment = 1;
              own.mayOverrun &= step > 1;
              if (own.lastOrigin)
                *own.lastOrigin += range.size - step;
              loopOverVectors(scheduled, part, dims.drop_front(), body);
            });
}
