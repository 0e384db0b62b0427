//===- CpuSchedule.cpp - Choose a schedule for a CPU ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

#include "TileWork.h"

using namespace mlir;
using namespace mlir::pooling;

/// From this many pixels in a window on, a tile should take more than one cache
/// line of each.
constexpr double kMaxScatteredTaps = 16;
/// A tile with up to this many loads can take twice the channels.
constexpr double kFewLoads = 40;
/// A row with constant tables is unrolled whole, so its windows must be short.
constexpr int64_t kMaxUnrolledEntries = 8;
/// A tile of pixels that share vectors takes about this many along a row, and
/// unrolls up to this many taps there.
constexpr int64_t kPixelVectors = 6, kMaxPixelTaps = 64;
constexpr int64_t kHalfVectorBytes = 16;
/// A prefetch must reach a few misses ahead.
constexpr int64_t kPrefetchBytes = 4096, kPrefetchPixels = 4;
constexpr int64_t kMaxPrefetchElements = 1 << 20;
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
    int64_t own = getBitWidth(type);
    // Narrow floats are computed in f32.
    bits = std::max({bits, own, isa<FloatType>(type) ? int64_t{32} : 0});
  }
  return std::max<int64_t>(cpu.vectorBits / bits, 1);
}

/// Returns the lanes for outputs along a dimension that may be too short for
/// `lanes`: it then shares a vector with its neighbours, or leaves some idle.
static int64_t fitLanes(const Draft &draft, int64_t lanes) {
  const Pool &pool = *draft.pool;
  int64_t size = std::max<int64_t>(
      draft.getWindow(draft.innermost).outputSize.getConstant().value_or(lanes),
      1);
  if (size >= lanes)
    return lanes;

  auto filled = static_cast<int64_t>(llvm::bit_floor<uint64_t>(size));
  RowLayout row = getRowLayout(pool, lanes);
  if (row.pixelSize > 1) {
    const WindowAxis &pixels = draft.getWindow(row.dim);
    // AVX2 moves narrow elements only within each half of a register.
    if (pixels.stride > 1 && !hasCheapMasks(pool.getStoredType(), lanes))
      lanes = std::min(lanes, kHalfVectorBytes / draft.getTapBytes());
    lanes = std::min<int64_t>(
        lanes, llvm::bit_floor<uint64_t>(
                   std::min(estimate(pixels.outputSize), lanes) * size));
    bool canUnroll = estimate(pixels.kernel) <= kMaxPixelTaps &&
                     pixels.kernel.getConstant() &&
                     (pool.combiner || draft.countTaps() <= kMaxSequentialTaps);
    return canUnroll ? std::max(lanes, filled) : filled;
  }
  return filled < size && hasCheapMasks(pool.getStoredType(), 2 * filled)
             ? 2 * filled
             : filled;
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
    return !dim.inverse && taps > lanes / 2;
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

static void unrollSeparable(Draft &draft) {
  const PoolDim &inner = draft.pool->dims[draft.innermost];
  // A dynamic tile comes in more versions, each with more guards.
  if (draft.getOverlap() > kMinOverlap)
    return draft.unrollUpTo(inner.window.outputSize.getConstant()
                                ? kMaxSeparableTaps
                                : kMaxSeparableTaps / 4,
                            kMaxTapsPerDim);
  // With little to share, loops that read long runs of channels stream best.
  if (inner.isPooled() || draft.countTaps() < kMaxScatteredTaps ||
      draft.getNumTiles(draft.innermost) < 4)
    draft.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
}

static void chooseSeparableTile(Draft &draft) {
  auto getCost = [&] { return estimateCpuTime(draft); };
  draft.searchTile(getUnrolledPooledDims(draft), getCost);
  // A tile of one large window shares nothing. With a loop, a longer one fits.
  while (draft.unroll > 1 && draft.countTaps() > kMaxSequentialTaps &&
         TileWork(draft).outputs == 1) {
    --draft.unroll;
    draft.defersNaN = false;
    draft.searchTile(getUnrolledPooledDims(draft), getCost);
  }
  // A small tile of pixels spreads its loop's cost over more channels.
  const PoolDim &inner = draft.pool->dims[draft.innermost];
  while (!inner.isPooled() && !draft.hasTapLoops() &&
         inner.window.outputSize.getConstant() &&
         draft.getNumTiles(draft.innermost) % 2 == 0 &&
         draft.tile[draft.innermost] < 4 * draft.lanes &&
         TileWork(draft).unrolledLoads <= kFewLoads)
    draft.tile[draft.innermost] *= 2;
}

/// Tiles pixels that share vectors. Their windows are small, or else have two
/// passes.
static void tilePixels(Draft &draft) {
  RowLayout row = draft.getRow();
  draft.unrollUpTo(2 * kMaxPixelTaps, kMaxPixelTaps);
  int64_t vectors = draft.pool->combiner ? kPixelVectors : 2;
  draft.setEvenTile(row.dim, vectors * draft.lanes / row.pixelSize);
  if (row.dim > 0 && draft.pool->combiner && !draft.hasTapLoops()) {
    const WindowAxis &rows = draft.getWindow(row.dim - 1);
    if (estimate(rows.kernel) > rows.stride)
      draft.setEvenTile(row.dim - 1, 2);
  }
}

static bool canDeferNaN(const Draft &draft) {
  auto canDefer = [&](const Pool &pass) {
    return canDeferNaN(pass, draft.unroll,
                       findLongDim(pass, draft.getAttr(Processor::Cpu)));
  };
  SplitPool passes(*draft.pool);
  return draft.hasTwoPasses ? canDefer(passes.rows) && canDefer(passes.columns)
                            : canDefer(*draft.pool);
}

static void tileSmallWindows(Draft &draft, CpuTraits cpu) {
  const Pool &pool = *draft.pool;
  const PoolDim &inner = pool.dims[draft.innermost];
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

static void vectorizeOutputs(Draft &draft, int64_t lanes, CpuTraits cpu) {
  draft.tile[draft.innermost] = draft.lanes = fitLanes(draft, lanes);
  if (!tryLongWindows(draft) && !tryTwoCpuPasses(draft) &&
      !tryRepeatingTables(draft)) {
    if (draft.getRow().pixelSize == 1)
      return tileSmallWindows(draft, cpu);
    tilePixels(draft);
  }
  draft.defersNaN = !cpu.hasNativeMaximum && canDeferNaN(draft);
}

/// Hardware prefetchers lose track of a tile that reads several rows side by
/// side, or a part of each pixel in a plane.
static void choosePrefetch(Draft &draft) {
  const Pool &pool = *draft.pool;
  if (pool.hasTables || draft.laneUse == LaneUse::Taps || isCached(draft) ||
      draft.innermost == 0 || draft.hasTwoPasses)
    return;
  if (!pool.dims[draft.innermost].isPooled()) {
    int64_t channels = estimate(draft.getWindow(draft.innermost).inputSize);
    // Beyond the last cache, such prefetches take the place of better ones.
    if (pool.dims[draft.innermost - 1].isWhole && fitsLastCache(draft) &&
        draft.getNumTiles(draft.innermost) > 1 &&
        channels < kMaxPrefetchElements / kPrefetchPixels)
      draft.prefetch = kPrefetchPixels * channels;
    return;
  }
  unsigned outer = draft.innermost - 1;
  Index nextTile = Index(estimate(draft.getWindow(draft.innermost).inputSize)) *
                   draft.tile[outer] * draft.getWindow(outer).stride;
  if (!draft.getWindow(outer).kernel.is(1) &&
      estimate(nextTile) < kMaxPrefetchElements)
    draft.prefetch =
        std::max(estimate(nextTile), kPrefetchBytes / draft.getTapBytes());
}

/// Returns the vector operations in a tile, or in a box of two passes.
static double estimateTaskUnit(const Draft &draft) {
  if (draft.hasTwoPasses || draft.getRow().pixelSize > 1) {
    double vectors = 1.0 / static_cast<double>(draft.lanes);
    for (auto [dim, size] : llvm::enumerate(draft.tile))
      vectors *= static_cast<double>(
          std::min(size * (draft.hasTwoPasses ? draft.box[dim] : 1),
                   estimate(draft.getWindow(dim).outputSize)));
    return vectors * (2 + 4 * std::sqrt(draft.countTaps()));
  }
  TileWork work(draft);
  return (work.loads + work.folds + work.outputs) /
         static_cast<double>(draft.laneUse == LaneUse::Taps ? draft.lanes : 1);
}

/// Makes each task a run of memory with enough work to hide its own cost.
static void chooseTasks(Draft &draft) {
  double work = estimateTaskUnit(draft);
  bool isStatic = llvm::all_of(draft.pool->dims, [](const PoolDim &dim) {
    return dim.window.outputSize.getConstant() &&
           dim.window.kernel.getConstant();
  });
  // Tasks count boxes.
  Draft boxes = draft;
  for (auto [dim, count] : llvm::enumerate(draft.box))
    boxes.tile[dim] *= count;
  if (isStatic && work * boxes.countTiles() < kMinParallelWork)
    return;

  draft.task.resize(draft.tile.size());
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(draft.tile.size()))) {
    int64_t numTiles = boxes.getNumTiles(dim);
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
