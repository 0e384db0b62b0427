//===- Subtiles.cpp - Ways to divide the code of a tile -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Subtiles.h"

#include "Loops.h"

using namespace mlir;
using namespace mlir::pooling;

/// Wider pads get an interior tile even if their edge can be repeated.
constexpr int64_t kMaxFreePads = 2;

/// Repeating an edge and clipping a loop cost nothing for each tap, but each
/// guarded position takes a register unless a row of vectors shares it.
static bool hasFreeGuards(const Kernel &kernel, const TileRange &range,
                          unsigned dim) {
  const Pool &pool = kernel.pool;
  const WindowAxis &window = kernel.windows[dim];
  bool hasNarrowPads =
      (window.low + window.high).getConstant().value_or(INT64_MAX) <=
      kMaxFreePads;
  return (pool.canRepeatEdge(dim) &&
          (hasNarrowPads || pool.dims[kernel.row.dim].isPooled())) ||
         (!kernel.isUnrolled(dim) && range.size == 1 && pool.canSkipPadding);
}

static bool gainsFromInterior(const Kernel &kernel, const TileRange &range,
                              unsigned dim, bool branchesAnyway) {
  const PoolDim &known = kernel.pool.dims[dim];
  if (range.lastOrigin == range.firstOrigin)
    return false;
  if (known.inverse)
    return kernel.getPeriod(dim) != 0 &&
           !(known.window.outputSize -
             known.inverse->windows.spannedInside().size())
                .is(0);
  if (known.window.low.is(0) && known.window.high.is(0))
    return false;
  // Spare the code of an interior that no tile lies in.
  Index room = known.window.interior().size() - range.size;
  return (branchesAnyway || !hasFreeGuards(kernel, range, dim)) &&
         room.getConstant().value_or(0) >= 0;
}

void pooling::branchOnInterior(const Kernel &kernel, const Tile &tile,
                               ArrayRef<unsigned> dims, TileBody body) {
  SmallVector<Index> conditions;
  Tile interior = tile;
  // With dynamic sizes a guard takes a multiplication, and a branch is certain.
  bool isDynamic = llvm::any_of(dims, [&](unsigned dim) {
    return tile.ranges[dim].mayOverrun && !tile.ranges[dim].lastOrigin;
  });
  for (unsigned dim : dims) {
    TileRange &range = interior.ranges[dim];
    const WindowAxis &window = kernel.windows[dim];
    if (std::exchange(range.mayOverrun, false)) {
      conditions.push_back(window.outputSize - range.origin - range.size);
      if (range.lastOrigin)
        *range.lastOrigin -= range.size;
    }
    if (!gainsFromInterior(kernel, range, dim, isDynamic))
      continue;
    IndexRange reach = kernel.getReach(dim, range.origin, range.size);
    llvm::append_values(conditions, reach.begin, window.inputSize - reach.end);
    range.isInterior = true;
  }
  buildIf(kernel.b, conditions, [&] { body(interior); }, [&] { body(tile); });
}

void pooling::loopOverVectors(const Kernel &kernel, const Tile &tile,
                              ArrayRef<unsigned> dims, TileBody body) {
  if (dims.empty())
    return body(tile);
  unsigned dim = dims.front();
  const TileRange &range = tile.ranges[dim];
  bool isRow = dim == kernel.row.dim && tile.lanes > 1;
  int64_t step = isRow ? tile.lanes / kernel.row.pixelSize : 1;
  bool isInPixel = kernel.row.pixelSize > 1 && dim == kernel.row.dim + 1;
  if (range.size <= step || isInPixel)
    return loopOverVectors(kernel, tile, dims.drop_front(), body);

  Index size = range.size;
  if (range.mayOverrun)
    size = min(size, kernel.windows[dim].outputSize - range.origin);
  buildLoop(kernel.b, Index(0), ceilDiv(size, step), [&](const Index &number) {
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
    loopOverVectors(kernel, part, dims.drop_front(), body);
  });
}
