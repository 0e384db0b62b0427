//===- CpuGradients.cpp - CPU schedules for sliding gradients -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A tile that spans whole strides finds its taps at the same offsets wherever
// it is, and loads each of them once for all the outputs that it feeds.
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

using namespace mlir;
using namespace mlir::pooling;

/// The longest side of a tile, and the most vectors in it.
constexpr int64_t kMaxSide = 8, kMaxVectors = 64;
/// A row of up to this many vectors is one tile.
constexpr int64_t kRowVectors = 6;

/// Returns the outputs along `dim` of which a tile must take a multiple to know
/// its taps, or 0 if there are too many.
static int64_t getPeriod(const Pool &pool, unsigned dim) {
  const PoolDim &own = pool.dims[dim];
  int64_t period = 0;
  if (own.inverse)
    period = own.inverse->windows.stride;
  else if (pool.hasConstantTables(dim) && pool.tableVariesAlong(dim, dim))
    period = own.window.outputSize.getConstant().value_or(0);
  return period <= kMaxSide && own.window.kernel.getConstant() ? period : 0;
}

bool pooling::tryRepeatingTables(Draft &draft) {
  const Pool &pool = *draft.pool;
  if (draft.lanes == 1 || llvm::none_of(pool.dims, [](const PoolDim &dim) {
        return dim.inverse.has_value();
      }))
    return false;

  Draft tiled = draft;
  int64_t maxTaps = pool.isSeparable() ? kMaxSeparableTaps : kMaxSequentialTaps;
  int64_t numVectors = 1;
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(pool.dims.size()))) {
    if (!pool.dims[dim].isPooled())
      continue;
    const WindowAxis &window = draft.getWindow(dim);
    int64_t period = getPeriod(pool, dim), taps = estimate(window.kernel);
    if (period == 0 || taps > std::min(maxTaps, kMaxSequentialTaps) ||
        numVectors * period > kMaxVectors)
      break;
    maxTaps /= taps;
    ++tiled.unroll;

    // Each further stride spreads the halo of the windows over more outputs,
    // but without shared folds it also keeps more values in registers.
    int64_t step = period,
            wanted =
                taps == 1 ? 1
                : pool.isSeparable() ||
                        (period > 1 && pool.dims[draft.innermost].isPooled())
                    ? 4
                    : 2;
    if (dim == draft.innermost) {
      step = std::lcm(period, draft.lanes);
      bool isShort = window.outputSize.getConstant() &&
                     draft.getNumTiles(dim) <= kRowVectors;
      wanted = (isShort ? draft.getNumTiles(dim)
                        : (taps == 1 || pool.isSeparable() ? 4 : 2)) *
               draft.lanes;
    }
    tiled.tile[dim] = llvm::divideCeilSigned(wanted, step) * step;
    numVectors *= tiled.tile[dim] / draft.tile[dim];
  }
  if (tiled.unroll == 0)
    return false;
  if (!pool.dims[draft.innermost].isPooled() && numVectors <= 8 &&
      draft.getNumTiles(draft.innermost) > 1)
    tiled.tile[draft.innermost] *= 2;
  draft = tiled;
  return true;
}
