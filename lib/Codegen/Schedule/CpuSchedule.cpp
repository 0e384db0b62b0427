//===- CpuSchedule.cpp - Choose a schedule for a CPU ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

#include "TileWork.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::pooling;

/// From this many pixels in a window on, a tile should take more than one cache
/// line of each.
constexpr double kMaxScatteredTaps = 16;
/// From this many taps on, a chain through all of them is bound by latency.
constexpr double kMaxChainedTaps = 25;
/// A tile with up to this many loads can take twice the channels. Runs pay more
/// in the L2 cache, where no slower prefetcher limits them.
constexpr double kFewLoads = 40, kFewCachedLoads = 72;
/// A row with constant tables is unrolled whole, so its windows must be short.
constexpr int64_t kMaxUnrolledEntries = 8;
/// A tile of pixels that share vectors takes about this many along a row, and
/// unrolls up to this many taps there.
constexpr int64_t kPixelVectors = 6, kMaxPixelTaps = 64;

/// With lanes over taps, a tile has this many vectors of accumulators, if its
/// rows fill them this often.
constexpr int64_t kTapAccumulators = 4, kMinTapRounds = 4;

/// A prefetch must reach a few misses ahead.
constexpr int64_t kPrefetchBytes = 4096, kPrefetchPixels = 4;
constexpr int64_t kMaxPrefetchElements = 1 << 20;
/// Waking a thread takes about as long as this many vector operations.
constexpr double kMinParallelWork = 1 << 14;
/// Up to this many times that work, one thread may still be faster.
constexpr double kMaxDoubtfulShare = 4;
constexpr double kTaskWork = 1 << 11;

/// Returns how many of the widest values in the loop over taps fill a register.
static int64_t getNativeLanes(const Pool &pool, TargetAttr target) {
  if (pool.combiner && pool.combiner->isHalfExtremum())
    return std::max<int64_t>(target.getVectorBits() / 16, 1);
  int64_t bits = 8;
  for (Value value :
       llvm::concat<const Value>(pool.nextAccumulators, ArrayRef(pool.tap))) {
    Type type = value.getType();
    int64_t own = getBitWidth(type);
    // Narrow floats are computed in f32.
    bits = std::max({bits, own, isa<FloatType>(type) ? int64_t{32} : 0});
  }
  return std::max<int64_t>(target.getVectorBits() / bits, 1);
}

/// Returns the lanes for outputs along a dimension that may be too short for
/// `lanes`: it then shares a vector with its neighbours, or leaves some idle.
static int64_t fitLanes(const Candidate &candidate, int64_t lanes) {
  const Pool &pool = *candidate.pool;
  int64_t size = std::max<int64_t>(candidate.getWindow(candidate.innermost)
                                       .outputSize.getConstant()
                                       .value_or(lanes),
                                   1);
  if (size >= lanes)
    return lanes;

  auto filled = static_cast<int64_t>(llvm::bit_floor<uint64_t>(size));
  TargetAttr target = candidate.target;
  unsigned tapBits = getBitWidth(pool.getStoredType());
  RowLayout row = getRowLayout(pool, lanes, target);
  if (row.pixelSize > 1) {
    const WindowAxis &pixels = candidate.getWindow(row.dim);
    // Strided pixels need shuffles across the whole vector.
    if (pixels.stride > 1 && tapBits < 32)
      lanes = std::min(lanes, target.getShuffleBits() / tapBits);
    lanes = std::min<int64_t>(
        lanes, llvm::bit_floor<uint64_t>(
                   std::min(estimateSize(pixels.outputSize), lanes) * size));
    bool canUnroll =
        estimateSize(pixels.kernel) <= kMaxPixelTaps &&
        pixels.kernel.getConstant() &&
        (pool.combiner || candidate.countTaps() <= kMaxSequentialTaps);
    return canUnroll ? std::max(lanes, filled) : filled;
  }
  return filled < size && target.hasMaskedLoads(tapBits) ? 2 * filled : filled;
}

/// Whether a row's windows are so far apart, or so few, that shuffling their
/// taps into place would cost more than reducing each across the lanes.
static bool prefersLanesOverTaps(const Candidate &candidate, int64_t lanes) {
  const PoolDim &dim = candidate.pool->dims[candidate.innermost];
  if (!candidate.canDivideWindows() || lanes == 1 ||
      candidate.innermost != candidate.pool->getLastPooledDim() ||
      dim.window.dilation != 1 || dim.window.kernel.is(1))
    return false;
  int64_t taps = estimateSize(dim.window.kernel);
  if (dim.isWhole)
    return true;
  if (dim.start)
    return !dim.inverse &&
           candidate.decide(Decision::LanesOverTaps, taps > lanes / 2);
  bool areApart = dim.window.stride >= lanes ||
                  estimateSize(dim.window.outputSize) <= lanes / 2;
  // A loop over the rows of a window would shuffle each of them.
  bool hasManyRows =
      taps > lanes / 4 && dim.window.stride >= taps &&
      countMathOps(*candidate.pool) == 0 &&
      candidate.countTaps() >
          kMaxSequentialTaps * (dim.window.outputSize.getConstant() ? 2 : 1);
  return taps >= lanes / 4 && (areApart || dim.window.stride >= lanes / 4) &&
         candidate.decide(Decision::LanesOverTaps,
                          hasManyRows || (taps >= lanes && areApart));
}

/// A loop over taps is bound by latency unless it has several accumulators.
/// Gives it up to `count`, from unpooled dimensions, in tiles of even size.
static void addAccumulators(Candidate &candidate, int64_t count) {
  for (unsigned dim :
       llvm::reverse(llvm::seq<unsigned>(candidate.tile.size()))) {
    int64_t step = candidate.tile[dim];
    int64_t steps = candidate.getNumTiles(dim);
    if (candidate.pool->dims[dim].isPooled() || steps == 1 ||
        candidate.tablesVaryAlong(dim))
      continue;
    int64_t numTiles =
        llvm::divideCeilSigned(steps, std::max<int64_t>(count, 1));
    int64_t size = llvm::divideCeilSigned(steps, numTiles);
    // Two vectors are a cache line or more.
    candidate.tile[dim] =
        step * (numTiles > 1 && size < count ? size + size % 2 : size);
    return;
  }
}

/// Where windows are too few for that, each gets several vectors of taps.
static void widenLanesOverTaps(Candidate &candidate) {
  int64_t taps = estimateSize(candidate.getWindow(candidate.innermost).kernel);
  for (int64_t count = computeProduct(candidate.tile);
       2 * count <= kTapAccumulators &&
       taps >= kMinTapRounds * 2 * candidate.lanes;
       count *= 2)
    candidate.lanes *= 2;
}

static SmallVector<unsigned> getUnrolledPooledDims(const Candidate &candidate) {
  // Channels give a loop better accumulators than windows that share nothing.
  bool takesChannels = candidate.hasTapLoops() &&
                       !candidate.pool->dims[candidate.innermost].isPooled() &&
                       candidate.getNumTiles(candidate.innermost) >= 4;
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(candidate.tile.size()), [&](unsigned dim) {
        const WindowAxis &window = candidate.getWindow(dim);
        if (takesChannels && estimateSize(window.kernel) <= window.stride)
          return false;
        return candidate.pool->dims[dim].isPooled() &&
               isUnrolled(*candidate.pool, candidate.unroll, dim);
      });
}

static void unrollSeparable(Candidate &candidate) {
  const PoolDim &inner = candidate.pool->dims[candidate.innermost];
  // A dynamic tile comes in more versions, each with more guards.
  if (candidate.getOverlap() > kMinOverlap)
    return candidate.unrollUpTo(inner.window.outputSize.getConstant()
                                    ? kMaxSeparableTaps
                                    : kMaxSeparableTaps / 4,
                                kMaxTapsPerDim);
  // With little to share, loops that read long runs of channels stream best.
  if (inner.isPooled() ||
      candidate.decide(Decision::UnrollAny,
                       candidate.countTaps() < kMaxScatteredTaps ||
                           candidate.getNumTiles(candidate.innermost) < 4))
    candidate.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
}

static void chooseSeparableTile(Candidate &candidate) {
  auto getCost = [&] { return estimateCpuTime(candidate); };
  candidate.searchTile(getUnrolledPooledDims(candidate), getCost);
  // A tile of one large window shares nothing. With a loop, a longer one fits.
  while (candidate.unroll > 1 && candidate.countTaps() > kMaxSequentialTaps &&
         TileWork(candidate).outputs == 1) {
    --candidate.unroll;
    candidate.defersNaN = false;
    candidate.searchTile(getUnrolledPooledDims(candidate), getCost);
  }
  // A small tile of pixels spreads its loop's cost over more channels.
  const PoolDim &inner = candidate.pool->dims[candidate.innermost];
  auto [vectors, loads] = isCached(candidate) ? std::pair(8, kFewCachedLoads)
                                              : std::pair(4, kFewLoads);
  while (!inner.isPooled() && !candidate.hasTapLoops() &&
         inner.window.outputSize.getConstant() &&
         candidate.getNumTiles(candidate.innermost) % 2 == 0 &&
         candidate.tile[candidate.innermost] < vectors * candidate.lanes &&
         TileWork(candidate).unrolledLoads <= loads)
    candidate.tile[candidate.innermost] *= 2;
}

/// Tiles pixels that share vectors. Their windows are small, or else have two
/// sweeps.
static void tilePixels(Candidate &candidate) {
  candidate.reason = "a pixel has fewer channels than a vector has lanes, so "
                     "vectors span pixels";
  RowLayout row = candidate.getRow();
  candidate.unrollUpTo(2 * kMaxPixelTaps, kMaxPixelTaps);
  int64_t vectors = candidate.pool->combiner ? kPixelVectors : 2;
  candidate.setEvenTile(row.dim, vectors * candidate.lanes / row.pixelSize);
  if (row.dim > 0 && candidate.pool->combiner && !candidate.hasTapLoops()) {
    const WindowAxis &rows = candidate.getWindow(row.dim - 1);
    if (estimateSize(rows.kernel) > rows.stride)
      candidate.setEvenTile(row.dim - 1, 2);
  }
}

static bool canDeferNaN(const Candidate &candidate) {
  auto canDefer = [&](const Pool &sweep) {
    std::optional<unsigned> longDim =
        findLongDim(sweep, candidate.getAttr(), candidate.target);
    return !(longDim && usesKeysIfLong(sweep, candidate.target)) &&
           canDeferNaN(sweep, candidate.unroll, longDim);
  };
  SeparatedPool sweeps(*candidate.pool);
  return candidate.hasTwoSweeps
             ? canDefer(sweeps.rows) && canDefer(sweeps.columns)
             : canDefer(*candidate.pool);
}

static void tileSmallWindows(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  const PoolDim &inner = pool.dims[candidate.innermost];
  bool isGlobal = llvm::all_of(pool.dims, [](const PoolDim &dim) {
    return !dim.isPooled() || dim.isWhole;
  });
  if (pool.hasTables) {
    // A loop ends at the length of its window, but lanes must agree on that.
    if (pool.hasConstantTables(candidate.innermost) &&
        inner.window.kernel.getConstant() &&
        estimateSize(inner.window.kernel) <= kMaxUnrolledEntries) {
      candidate.unroll = 1;
      candidate.tile[candidate.innermost] *= pool.combiner ? 8 : 2;
    } else if (candidate.tablesVaryAlong(candidate.innermost)) {
      candidate.unrollUpTo(kMaxSequentialTaps, 4);
    }
  } else if (!pool.combiner) {
    // Each tap waits for the last, so a loop takes several vectors of channels.
    if (inner.isPooled() || !inner.window.outputSize.getConstant() ||
        candidate.decide(Decision::UnrollAny,
                         candidate.countTaps() < kMaxChainedTaps ||
                             candidate.getNumTiles(candidate.innermost) < 4))
      candidate.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
  } else if (!isGlobal) {
    unrollSeparable(candidate);
  }
  if (candidate.unroll > 1 && !candidate.decide(Decision::UnrollAll, true))
    --candidate.unroll;

  candidate.defersNaN =
      !candidate.target.getNanMax() && canDeferNaN(pool, candidate.unroll);
  if (candidate.tablesVaryAlong(candidate.innermost))
    return;

  // A tile of small windows takes two vectors, which are a cache line or more.
  bool isSmall =
      !candidate.hasTapLoops() && candidate.countTaps() <= kMaxSequentialTaps;
  if (isSmall && !isCached(candidate) &&
      candidate.getNumTiles(candidate.innermost) > 1)
    candidate.tile[candidate.innermost] *= 2;
  if (pool.combiner && !pool.hasTables)
    chooseSeparableTile(candidate);
  if (candidate.hasTapLoops() && TileWork(candidate).unrolledLoads < 4) {
    int64_t registers =
        std::min<int64_t>(candidate.target.getRegisters() * 3 / 4, 16);
    // One sweep over whole pixels beats two, even if some sums live in memory.
    int64_t most = (isCached(candidate) ? 3 : 2) * registers;
    if (!inner.isPooled() &&
        candidate.getNumTiles(candidate.innermost) <=
            std::min(most, kMaxScheduleFactor / candidate.lanes))
      registers = most;
    addAccumulators(candidate, registers / (pool.combiner ? 1 : 4));
  }
}

static void vectorizeOutputs(Candidate &candidate, int64_t lanes) {
  candidate.tile[candidate.innermost] = candidate.lanes =
      fitLanes(candidate, lanes);
  if (!tryLongWindows(candidate) && !tryCostlyTerms(candidate) &&
      !tryCpuSweeps(candidate) && !tryRepeatingTables(candidate) &&
      !trySelections(candidate) && !tryNearWindows(candidate)) {
    if (candidate.getRow().pixelSize == 1)
      return tileSmallWindows(candidate);
    tilePixels(candidate);
  }
  candidate.defersNaN = !candidate.target.getNanMax() && canDeferNaN(candidate);
}

/// If the source is a slice of a few rows of each plane, as a host's tile is,
/// returns the number of elements in a whole plane.
static std::optional<int64_t> getPlaneAroundStrip(const Candidate &candidate) {
  Value whole = skipSlices(candidate.pool->source);
  auto type = cast<ShapedType>(whole.getType());
  if (type.getRank() != static_cast<int64_t>(candidate.tile.size()))
    return std::nullopt;
  const WindowAxis &rows = candidate.getWindow(candidate.innermost - 1);
  Index rowSize = type.getDimSize(candidate.innermost);
  std::optional<int64_t> plane =
      (rowSize * type.getDimSize(candidate.innermost - 1)).getConstant();
  std::optional<int64_t> strip =
      (rowSize * rows.span(rows.outputSize)).getConstant();
  bool isStrip = whole != candidate.pool->source && plane && strip &&
                 *plane < kMaxPrefetchElements && 2 * *strip <= *plane &&
                 *strip * candidate.getTapBytes() <= 4 * kPrefetchBytes;
  return isStrip ? plane : std::nullopt;
}

/// Hardware prefetchers lose track of a tile that reads several rows side by
/// side, or a part of each pixel in a plane.
static void choosePrefetch(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  bool hasComputedRow = pool.dims[candidate.innermost].start &&
                        !pool.hasConstantTables(candidate.innermost);
  if ((hasComputedRow || pool.isSlidingGradient()) &&
      candidate.laneUse == LaneUse::Outputs && !isCached(candidate)) {
    candidate.prefetch = kPrefetchBytes / candidate.getTapBytes();
    return;
  }
  if (pool.hasTables || candidate.laneUse == LaneUse::Taps ||
      candidate.innermost == 0 || !candidate.box.empty() ||
      !candidate.decide(Decision::Prefetch, !isCached(candidate)))
    return;
  if (!pool.dims[candidate.innermost].isPooled()) {
    int64_t channels =
        estimateSize(candidate.getWindow(candidate.innermost).inputSize);
    // Beyond the last cache, such prefetches take the place of better ones.
    if (!fitsLastCache(candidate) ||
        channels >= kMaxPrefetchElements / kPrefetchPixels)
      return;
    const PoolDim &pixels = pool.dims[candidate.innermost - 1];
    Index nextTile = Index(channels) * pixels.window.stride *
                     candidate.tile[candidate.innermost - 1];
    if (pixels.isWhole && candidate.getNumTiles(candidate.innermost) > 1)
      candidate.prefetch = kPrefetchPixels * channels;
    if (!pixels.isWhole && !fitsOwnShareOfLastCache(candidate) &&
        nextTile.getConstant().value_or(INT64_MAX) < kMaxPrefetchElements)
      candidate.prefetch = std::max(
          nextTile.getStatic(), kPrefetchBytes / 2 / candidate.getTapBytes());
    return;
  }
  // A strip ends before a prefetch within it would pay, so fetch the next one.
  if (std::optional<int64_t> plane = getPlaneAroundStrip(candidate)) {
    candidate.prefetch = *plane;
    return;
  }
  unsigned outer = candidate.innermost - 1;
  Index nextTile =
      Index(estimateSize(candidate.getWindow(candidate.innermost).inputSize)) *
      candidate.tile[outer] * candidate.getWindow(outer).stride;
  if (!candidate.getWindow(outer).kernel.is(1) &&
      estimateSize(nextTile) < kMaxPrefetchElements)
    candidate.prefetch = std::max(estimateSize(nextTile),
                                  kPrefetchBytes / candidate.getTapBytes());
}

/// Returns the vector operations in a tile, or in a box.
static double estimateTaskUnit(const Candidate &candidate) {
  if (!candidate.box.empty() || candidate.getRow().pixelSize > 1) {
    double vectors = 1.0 / static_cast<double>(candidate.lanes);
    for (auto [dim, size] : llvm::enumerate(candidate.tile))
      vectors *= static_cast<double>(
          std::min(size * (candidate.box.empty() ? 1 : candidate.box[dim]),
                   estimateSize(candidate.getWindow(dim).outputSize)));
    return vectors * (2 + 4 * std::sqrt(candidate.countTaps()));
  }
  TileWork work(candidate);
  return (work.loads + work.combines + work.outputs) /
         static_cast<double>(
             candidate.laneUse == LaneUse::Taps ? candidate.lanes : 1);
}

/// Makes each task a run of memory with enough work to hide its own cost.
static void chooseTasks(Candidate &candidate) {
  double work = estimateTaskUnit(candidate);
  bool isStatic = llvm::all_of(candidate.pool->dims, [](const PoolDim &dim) {
    return dim.window.outputSize.getConstant() &&
           dim.window.kernel.getConstant();
  });
  // Tasks count boxes.
  Candidate boxes = candidate;
  for (auto [dim, count] : llvm::enumerate(candidate.box))
    boxes.tile[dim] *= count;
  double share = work * boxes.countTiles() / kMinParallelWork;
  if (isStatic && share < kMaxDoubtfulShare &&
      !candidate.decide(Decision::Threads, share >= 1))
    return;

  candidate.task.resize(candidate.tile.size());
  for (unsigned dim :
       llvm::reverse(llvm::seq<unsigned>(candidate.tile.size()))) {
    int64_t numTiles = boxes.getNumTiles(dim);
    auto wanted = static_cast<int64_t>(std::ceil(kTaskWork / work));
    bool isKnown =
        candidate.getWindow(dim).outputSize.getConstant().has_value();
    if (wanted < numTiles || !isKnown)
      candidate.task[dim] = wanted;
    work *= std::min(wanted, numTiles);
  }
}

void pooling::distributeCpuTiles(Candidate &candidate) {
  candidate.prefetch = 0;
  candidate.task.clear();
  choosePrefetch(candidate);
  chooseTasks(candidate);
}

Candidate pooling::chooseCpuSchedule(const Pool &pool, TargetAttr target,
                                     Decision overruled) {
  Candidate candidate(pool, target);
  candidate.overruled = overruled;
  candidate.reason = "the windows share no partial results, so a small tile of "
                     "whole vectors is enough";
  int64_t lanes = getNativeLanes(pool, target);
  if (lanes > 1 && !candidate.decide(Decision::WidestVectors, true))
    lanes /= 2;
  if (tryShortRows(candidate, lanes))
    return candidate;
  if (prefersLanesOverTaps(candidate, lanes)) {
    candidate.reason =
        "the windows of a row are so few, or so far apart, that lanes over "
        "taps beat shuffling taps into lanes of outputs";
    candidate.laneUse = LaneUse::Taps;
    candidate.lanes = lanes;
    addAccumulators(candidate, kTapAccumulators);
    widenLanesOverTaps(candidate);
  } else {
    vectorizeOutputs(candidate, lanes);
  }

  distributeCpuTiles(candidate);
  return candidate;
}
