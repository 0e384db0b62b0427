//===- CpuCost.cpp - Estimate the time of a tile on a CPU -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"
#include "TileWork.h"

#include <map>

using namespace mlir;
using namespace mlir::pooling;

/// The operations in a tile at which its size, by spilling registers and
/// missing the decoded-instruction cache, doubles its cost.
constexpr double kLargeTile = 1500;
/// Up to this size, only the time to compile it counts against a tile.
constexpr double kSmallTile = 200;
/// Bounds the time to compile a pool to about half a second.
constexpr double kMaxCodeSize = 3000;
/// The cost of going from one tile to the next, in vector operations.
constexpr double kTileOverhead = 4;
/// The cost of moving a vector of a tensor that is larger than `kCachedBytes`.
constexpr double kStreamCost = 3.5, kCachedBytes = 1 << 20;
constexpr double kLastCacheBytes = 1 << 24;
/// The smallest first cache in common use, and the cost of a miss in it.
constexpr int64_t kCacheSets = 64;
constexpr double kCacheWays = 8, kConflictCost = 5;

static double estimateInputBytes(const Draft &draft) {
  auto bytes = static_cast<double>(draft.getTapBytes());
  for (const PoolDim &dim : draft.pool->dims)
    bytes *= static_cast<double>(estimate(dim.window.inputSize));
  return bytes;
}

bool pooling::isCached(const Draft &draft) {
  return estimateInputBytes(draft) <= kCachedBytes;
}

bool pooling::fitsLastCache(const Draft &draft) {
  return estimateInputBytes(draft) <= kLastCacheBytes;
}

/// Returns how much a tile is slowed by reading memory out of order. Only small
/// windows can afford to care.
static double estimateScatter(const Draft &draft, const TileWork &work) {
  if (isCached(draft) || draft.countTaps() > kMaxSequentialTaps)
    return 1;
  // Prefetchers follow a few rows, and only if each is read from end to end.
  unsigned last = draft.pool->getLastPooledDim();
  if (last == draft.innermost)
    return 1 + work.rows * (fitsLastCache(draft) ? 0.008 : 0.02);
  return 1 + 0.02 * work.rows * static_cast<double>(draft.tile[last]);
}

/// Returns the most pixels of a tile's input, or of its results, that fall into
/// one set of the first cache.
static int64_t countPixelsInOneSet(const Draft &draft, bool ofResults) {
  constexpr int64_t kWayBytes = kCacheSets * kCacheLineBytes;
  std::map<int64_t, int64_t> pixelsAt{{0, 1}};
  int64_t stride = draft.getTapBytes();
  for (unsigned dim : llvm::reverse(llvm::seq(draft.innermost + 1))) {
    const WindowAxis &window = draft.getWindow(dim);
    int64_t count = dim == draft.innermost ? 1 : draft.tile[dim];
    if (!ofResults && isUnrolled(*draft.pool, draft.unroll, dim)) {
      int64_t taps = estimate(window.kernel);
      count = std::min((count - 1) * std::min(window.stride, taps) + taps,
                       estimate(window.inputSize));
    }
    for (auto [offset, pixels] : std::exchange(pixelsAt, {}))
      for (int64_t step : llvm::seq(count))
        pixelsAt[(offset + step * stride) % kWayBytes] += pixels;
    int64_t size = estimate(ofResults ? window.outputSize : window.inputSize);
    stride = stride * (size % kWayBytes) % kWayBytes;
  }
  return *llvm::max_element(llvm::make_second_range(pixelsAt));
}

/// Returns the share of a tile's accesses that miss the first cache because its
/// pixels evict each other, as they do when their channels are a power of two.
static double estimateConflicts(const Draft &draft) {
  if (draft.pool->dims[draft.innermost].isPooled() ||
      draft.getNumTiles(draft.innermost) == 1)
    return 0;
  auto lines = static_cast<double>(countPixelsInOneSet(draft, false) +
                                   countPixelsInOneSet(draft, true));
  return std::clamp(lines / kCacheWays - 1, 0.0, 1.0);
}

static bool hasPartialTile(const Draft &draft, unsigned dim) {
  return draft.getWindow(dim).outputSize.getConstant().value_or(1) %
             draft.tile[dim] !=
         0;
}

/// Returns how often the code of a tile is repeated, for borders and tails.
static double countVersions(const Draft &draft) {
  bool hasBorder = false;
  for (auto [index, dim] : llvm::enumerate(draft.pool->dims))
    hasBorder |= index != draft.innermost &&
                 (hasPartialTile(draft, index) ||
                  (draft.getNumTiles(index) > 2 &&
                   !(dim.window.low.is(0) && dim.window.high.is(0))));
  const PoolDim &row = draft.pool->dims[draft.innermost];
  std::optional<int64_t> outputs = row.window.outputSize.getConstant();
  double pieces = 1;
  if (!outputs)
    pieces = 2;
  else if (row.isPooled() && draft.getNumTiles(draft.innermost) > 2)
    pieces = 3;
  else if (hasPartialTile(draft, draft.innermost) && !row.isPooled())
    pieces = 2;
  return hasBorder ? 2 * pieces : pieces;
}

/// A dynamic size may be small, and what is left after whole tiles is slow.
static bool isTooLongForDynamicSizes(const Draft &draft) {
  bool isLine =
      llvm::count_if(draft.pool->dims, std::mem_fn(&PoolDim::isPooled)) == 1;
  return llvm::any_of(llvm::enumerate(draft.tile), [&](auto size) {
    int64_t most =
        size.index() == draft.innermost
            ? 2 * draft.lanes
            : std::max<int64_t>(5 / draft.getWindow(size.index()).stride, 1);
    return !draft.getWindow(size.index()).outputSize.getConstant() &&
           size.value() > (isLine ? 4 * most : most);
  });
}

double pooling::estimateCpuTime(const Draft &draft) {
  if (isTooLongForDynamicSizes(draft))
    return HUGE_VAL;
  TileWork work(draft);
  // Loads come two to an operation, unless each has to be converted.
  const Combiner &combiner = *draft.pool->combiner;
  double loadCost = 0.5 + work.guardedShare;
  if (draft.defersNaN)
    loadCost += 0.5;
  if (combiner.hasIntegerKeys())
    loadCost += 2;
  else if (combiner.term != draft.pool->tap)
    loadCost += 1;
  double compute =
      (work.loads * loadCost + work.folds + work.outputs + kTileOverhead) /
      work.outputs * work.overrun;

  // Computing and moving memory overlap, though not fully.
  double memory =
      work.streamed / work.outputs * (isCached(draft) ? 1 : kStreamCost);
  double size = work.unrolledLoads * (1 + work.folds / work.loads);
  if ((size + work.unrolledLoads * 2 * loadCost) * countVersions(draft) >
      kMaxCodeSize)
    return HUGE_VAL;
  compute += estimateConflicts(draft) * kConflictCost *
             (work.loads + work.outputs) / work.outputs;
  return (std::max(compute, memory) + std::min(compute, memory) / 4) *
         (1 + std::max(size - kSmallTile, size / 8) / kLargeTile) *
         estimateScatter(draft, work);
}
