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

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

/// The longest side of a tile, and the most vectors and taps of vectors in it.
constexpr int64_t kMaxSide = 8, kMaxVectors = 64, kMaxSteps = 256;
/// Each tap along a side needs its own shuffles and guards, unless windows
/// share partial results.
constexpr int64_t kMaxTapsPerSide = 13;
/// A row of up to this many vectors is one tile.
constexpr int64_t kShortRowVectors = 6;
constexpr int64_t kMinChannelVectors = 4;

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

/// Whether a tile does better with runs of channels than with more pixels,
/// which may share a set of the L1 cache.
static bool prefersChannels(const Candidate &candidate) {
  return candidate.pool->isSeparable() &&
         !candidate.pool->dims[candidate.innermost].isPooled() &&
         candidate.getNumTiles(candidate.innermost) >= kMinChannelVectors;
}

/// A longer tile spreads the halo of its windows over more outputs, but without
/// shared partial results it also keeps more values in registers.
static int64_t getWantedSize(const Candidate &candidate, unsigned dim) {
  const Pool &pool = *candidate.pool;
  const WindowAxis &window = candidate.getWindow(dim);
  bool hasHalo = !window.kernel.is(1);
  if (dim == candidate.innermost) {
    if (window.outputSize.getConstant() &&
        candidate.getNumTiles(dim) <= kShortRowVectors)
      return candidate.getNumTiles(dim) * candidate.lanes;
    return (hasHalo && !pool.isSeparable() ? 2 : 4) * candidate.lanes;
  }
  if (!hasHalo)
    return 1;
  if (prefersChannels(candidate))
    return 2;
  // Rows that are shuffled cost the most to read again.
  bool sharesShuffles =
      pool.dims[candidate.innermost].isPooled() && getPeriod(pool, dim) > 1;
  return pool.isSeparable() || sharesShuffles ? 4 : 2;
}

bool pooling::tryRepeatingTables(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  if (candidate.lanes == 1 || !pool.isSlidingGradient())
    return false;

  Candidate tiled = candidate;
  int64_t maxTaps = pool.isSeparable() ? kMaxSeparableTaps : kMaxSequentialTaps;
  int64_t maxTapsPerSide =
      pool.isSeparable() ? kMaxTapsPerDim : kMaxTapsPerSide;
  int64_t numVectors = 1, numTaps = 1;
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(pool.dims.size()))) {
    if (!pool.dims[dim].isPooled())
      continue;
    const WindowAxis &window = candidate.getWindow(dim);
    int64_t period = getPeriod(pool, dim), taps = estimateSize(window.kernel);
    if (period == 0 || taps > std::min(maxTaps / numTaps, maxTapsPerSide) ||
        numVectors * period > kMaxVectors ||
        numVectors * period * numTaps * taps > kMaxSteps)
      break;
    numTaps *= taps;
    ++tiled.unroll;

    int64_t step =
        dim == candidate.innermost ? std::lcm(period, candidate.lanes) : period;
    tiled.tile[dim] =
        llvm::divideCeilSigned(getWantedSize(candidate, dim), step) * step;
    numVectors *= tiled.tile[dim] / candidate.tile[dim];
  }
  if (tiled.unroll == 0)
    return false;
  if (prefersChannels(candidate) && numVectors <= 8)
    tiled.setEvenTile(candidate.innermost,
                      kMaxVectors / 2 / numVectors * candidate.lanes);
  else if (!pool.dims[candidate.innermost].isPooled() && numVectors <= 8 &&
           candidate.getNumTiles(candidate.innermost) > 1)
    tiled.tile[candidate.innermost] *= 2;
  tiled.reason = "the tables repeat with a stride, so a tile of whole strides "
                 "needs no gathers";
  candidate = tiled;
  return true;
}
