//===- CpuSchedule.cpp - Choose a schedule for a CPU ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileWork.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

using namespace mlir;
using namespace mlir::pooling;

/// Windows that are folded tap by tap are unrolled up to this size.
constexpr int64_t kMaxSequentialTaps = 32;
/// Separable ones share work only where they are unrolled, so they go further
/// if enough of them overlap.
constexpr double kMinOverlap = 3;
constexpr int64_t kMaxSeparableTaps = 256, kMaxTapsPerDim = 128;
/// The most pixels of a window from which a tile should take one cache line
/// each.
constexpr double kMaxScatteredTaps = 16;
/// A row with constant tables is unrolled whole, so its windows must be short.
constexpr int64_t kMaxUnrolledEntries = 8;
/// The operations in a tile at which its size, by spilling registers and
/// missing the decoded-instruction cache, doubles its cost.
constexpr double kLargeTile = 1500;
/// Up to this size, only the time to compile it counts against a tile.
constexpr double kSmallTile = 200;
/// Bounds the time to compile a pool to about a second.
constexpr double kMaxCodeSize = 6000;
/// The cost of going from one tile to the next, in vector operations.
constexpr double kTileOverhead = 4;
/// The cost of moving a vector of a tensor that is larger than `kCachedBytes`.
constexpr double kStreamCost = 3.5, kCachedBytes = 1 << 20;
constexpr double kLastCacheBytes = 1 << 24;
/// A prefetch must reach a few misses ahead.
constexpr int64_t kPrefetchBytes = 4096;
/// Waking a thread takes about as long as this many vector operations.
constexpr double kMinParallelWork = 1 << 14;
constexpr double kTaskWork = 1 << 11;

/// Returns how many of the widest values in the loop over taps fill a register.
static int64_t getNativeLanes(const Pool &pool, CpuTraits cpu) {
  if (pool.combiner && pool.combiner->hasIntegerKeys())
    return std::max<int64_t>(cpu.vectorBits / 16, 1);
  int64_t bits = 8;
  for (Value value :
       llvm::concat<const Value>(pool.nextAccumulators, ArrayRef(pool.tap))) {
    Type type = value.getType();
    int64_t own = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    // Narrow floats are computed in f32.
    bits = std::max({bits, own, isa<FloatType>(type) ? int64_t{32} : 0});
  }
  return std::max<int64_t>(cpu.vectorBits / bits, 1);
}

static int64_t fitLanes(int64_t lanes, const Index &size) {
  int64_t limit = std::max<int64_t>(size.getConstant().value_or(lanes), 1);
  return llvm::bit_floor<uint64_t>(std::min(lanes, limit));
}

/// Whether a row's windows are so far apart, or so few, that shuffling their
/// taps into place would cost more than reducing each across the lanes.
static bool prefersLanesOverTaps(const Draft &draft, int64_t lanes) {
  const PoolDim &dim = draft.pool->dims[draft.innermost];
  if (!draft.canDivideWindows() || lanes == 1 ||
      draft.innermost != draft.pool->getLastPooledDim() ||
      dim.window.dilation != 1 || dim.window.kernel.is(1))
    return false;
  int64_t taps = estimate(dim.window.kernel);
  if (dim.isWhole)
    return true;
  if (dim.start)
    return taps > lanes / 2;
  return taps >= lanes && (dim.window.stride >= lanes ||
                           estimate(dim.window.outputSize) <= lanes / 2);
}

/// A loop over taps is bound by latency unless it has several accumulators.
/// Gives it up to `count`, from unpooled dimensions, in tiles of even size.
static void addAccumulators(Draft &draft, int64_t count) {
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(draft.tile.size()))) {
    int64_t step = draft.tile[dim];
    int64_t steps = draft.getNumTiles(dim);
    if (draft.pool->dims[dim].isPooled() || steps == 1 ||
        draft.tablesVaryAlong(dim))
      continue;
    int64_t numTiles =
        llvm::divideCeilSigned(steps, std::max<int64_t>(count, 1));
    int64_t size = llvm::divideCeilSigned(steps, numTiles);
    // Two vectors are a cache line or more.
    draft.tile[dim] =
        step * (numTiles > 1 && size < count ? size + size % 2 : size);
    return;
  }
}

static SmallVector<unsigned> getUnrolledPooledDims(const Draft &draft) {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(draft.tile.size()), [&](unsigned dim) {
        return draft.pool->dims[dim].isPooled() &&
               isUnrolled(*draft.pool, draft.unroll, dim);
      });
}

static double estimateInputBytes(const Draft &draft) {
  auto bytes = static_cast<double>(draft.getTapBytes());
  for (const PoolDim &dim : draft.pool->dims)
    bytes *= static_cast<double>(estimate(dim.window.inputSize));
  return bytes;
}

static bool isCached(const Draft &draft) {
  return estimateInputBytes(draft) <= kCachedBytes;
}

/// Returns how much a tile is slowed by reading memory out of order. Only small
/// windows can afford to care.
static double estimateScatter(const Draft &draft, const TileWork &work) {
  if (isCached(draft) || draft.countTaps() > kMaxSequentialTaps)
    return 1;
  // Prefetchers follow a few rows, and only if each is read from end to end.
  unsigned last = draft.pool->getLastPooledDim();
  if (last == draft.innermost)
    return 1 + work.rows *
                   (estimateInputBytes(draft) > kLastCacheBytes ? 0.02 : 0.008);
  // Rows of pixels often share a set of the cache, which holds eight.
  return (1 + 0.02 * work.rows * static_cast<double>(draft.tile[last])) *
         (work.rows > 8 ? 1.1 : 1);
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
  if (!outputs || (row.isPooled() && draft.getNumTiles(draft.innermost) > 2))
    pieces = 3;
  else if (hasPartialTile(draft, draft.innermost) && !row.isPooled())
    pieces = 2;
  return hasBorder ? 2 * pieces : pieces;
}

/// Returns the time for each vector of outputs, in vector operations.
static double estimateTime(const Draft &draft) {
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
  return (std::max(compute, memory) + std::min(compute, memory) / 4) *
         (1 + std::max(size - kSmallTile, size / 8) / kLargeTile) *
         estimateScatter(draft, work);
}

static void unrollSeparable(Draft &draft) {
  const PoolDim &inner = draft.pool->dims[draft.innermost];
  if (draft.getOverlap() > kMinOverlap) {
    // A static row takes the fewest instructions for its taps: it folds them by
    // doubling, and has no scalar border that spells them out.
    bool hasStaticRow =
        inner.isPooled() && inner.window.inputSize.getConstant();
    return draft.unrollUpTo(hasStaticRow ? 4 * kMaxSeparableTaps
                                         : kMaxSeparableTaps,
                            kMaxTapsPerDim);
  }
  // With little to share, loops that read long runs of channels stream best.
  if (inner.isPooled() || draft.countTaps() <= kMaxScatteredTaps ||
      draft.getNumTiles(draft.innermost) < 4)
    draft.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
}

static void chooseSeparableTile(Draft &draft) {
  auto getCost = [&] { return estimateTime(draft); };
  draft.searchTile(getUnrolledPooledDims(draft), getCost);
  // A tile of one large window shares nothing. With a loop, a longer one fits.
  while (draft.unroll > 1 && draft.countTaps() > kMaxSequentialTaps &&
         TileWork(draft).outputs == 1) {
    --draft.unroll;
    draft.defersNaN = false;
    draft.searchTile(getUnrolledPooledDims(draft), getCost);
  }
}

static void vectorizeOutputs(Draft &draft, int64_t lanes, CpuTraits cpu) {
  const Pool &pool = *draft.pool;
  const PoolDim &inner = pool.dims[draft.innermost];
  draft.lanes = fitLanes(lanes, inner.window.outputSize);
  if (!pool.hasTables)
    draft.lanes = fitLanes(draft.lanes, inner.window.inputSize);
  draft.tile[draft.innermost] = draft.lanes;

  bool isGlobal = llvm::all_of(pool.dims, [](const PoolDim &dim) {
    return !dim.isPooled() || dim.isWhole;
  });
  if (pool.hasTables) {
    // A loop ends at the length of its window, but lanes must agree on that.
    if (pool.hasConstantTables(draft.innermost) &&
        inner.window.kernel.getConstant() &&
        estimate(inner.window.kernel) <= kMaxUnrolledEntries) {
      draft.unroll = 1;
      draft.tile[draft.innermost] *= pool.combiner ? 8 : 2;
    } else if (draft.tablesVaryAlong(draft.innermost)) {
      draft.unrollUpTo(kMaxSequentialTaps, 4);
    }
  } else if (!pool.combiner) {
    draft.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
  } else if (!isGlobal) {
    unrollSeparable(draft);
  }

  draft.defersNaN = !cpu.hasNativeMaximum && canDeferNaN(pool, draft.unroll);
  if (draft.tablesVaryAlong(draft.innermost))
    return;

  // A tile of small windows takes two vectors, which are a cache line or more.
  bool isSmall =
      !draft.hasTapLoops() && draft.countTaps() <= kMaxSequentialTaps;
  if (isSmall && !isCached(draft) && draft.getNumTiles(draft.innermost) > 1)
    draft.tile[draft.innermost] *= 2;
  if (pool.combiner && !pool.hasTables)
    chooseSeparableTile(draft);
  if (draft.hasTapLoops() && TileWork(draft).unrolledLoads < 4) {
    int64_t registers = std::min<int64_t>(cpu.numRegisters * 3 / 4, 16);
    // One pass over whole pixels beats two, even if some sums live in memory.
    if (!inner.isPooled() &&
        draft.getNumTiles(draft.innermost) <=
            std::min(2 * registers, kMaxScheduleFactor / draft.lanes))
      registers *= 2;
    addAccumulators(draft, registers / (pool.combiner ? 1 : 4));
  }
}

/// A tile that reads several rows side by side confuses hardware prefetchers.
static void choosePrefetch(Draft &draft) {
  const Pool &pool = *draft.pool;
  if (pool.hasTables || draft.laneUse == LaneUse::Taps ||
      !pool.dims[draft.innermost].isPooled() || isCached(draft) ||
      draft.innermost == 0)
    return;
  unsigned outer = draft.innermost - 1;
  Index nextTile = Index(estimate(draft.getWindow(draft.innermost).inputSize)) *
                   draft.tile[outer] * draft.getWindow(outer).stride;
  if (!draft.getWindow(outer).kernel.is(1) &&
      static_cast<double>(estimate(nextTile)) < kCachedBytes)
    draft.prefetch =
        std::max(estimate(nextTile), kPrefetchBytes / draft.getTapBytes());
}

/// Makes each task a run of memory with enough work to hide its own cost.
static void chooseTasks(Draft &draft) {
  TileWork tileWork(draft);
  double work = tileWork.loads + tileWork.folds + tileWork.outputs;
  if (draft.laneUse == LaneUse::Taps)
    work /= draft.lanes;
  bool isStatic = llvm::all_of(draft.pool->dims, [](const PoolDim &dim) {
    return dim.window.outputSize.getConstant() &&
           dim.window.kernel.getConstant();
  });
  if (isStatic && work * draft.countTiles() < kMinParallelWork)
    return;

  draft.task.resize(draft.tile.size());
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(draft.tile.size()))) {
    int64_t numTiles = draft.getNumTiles(dim);
    auto wanted = static_cast<int64_t>(std::ceil(kTaskWork / work));
    bool isKnown = draft.getWindow(dim).outputSize.getConstant().has_value();
    if (wanted < numTiles || !isKnown)
      draft.task[dim] = wanted;
    work *= std::min(wanted, numTiles);
  }
}

ScheduleAttr pooling::chooseCpuSchedule(const Pool &pool, CpuTraits cpu) {
  Draft draft(pool);
  int64_t lanes = getNativeLanes(pool, cpu);
  if (prefersLanesOverTaps(draft, lanes)) {
    draft.laneUse = LaneUse::Taps;
    draft.lanes = lanes;
    addAccumulators(draft, 4);
  } else {
    vectorizeOutputs(draft, lanes, cpu);
  }

  choosePrefetch(draft);
  chooseTasks(draft);
  return draft.getAttr(Processor::Cpu);
}
