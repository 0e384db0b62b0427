//===- CpuLargeWindows.cpp - CPU schedules for large windows --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A tile of n windows of k taps along one dimension reads n + k taps and
// combines each about once. Large windows are therefore reduced one dimension
// at a time, in tiles that grow with the root of k, which balances the taps
// that are read again against the partial results that spill.
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;

/// Once this many windows cover each input, two sweeps through the stack cost
/// less than the halo of a 2-D register tile. The threshold is lower for
/// dynamic sizes, whose tiles are smaller.
constexpr double kMinSweepOverlap = 40, kMinDynamicOverlap = 20;
/// Up to this length, unrolling a window is as short as a loop with two ends.
constexpr int64_t kMaxShortTaps = 32;
/// Fewer tiles gain less from sharing a middle than its loops cost.
constexpr int64_t kMinSharingTiles = 3;
/// A second sweep along several dimensions unrolls as many as have these taps.
constexpr int64_t kMaxColumnTaps = 81;
/// Neighbouring outputs in lanes share a halo that is whole vectors long.
constexpr int64_t kRowVectors = 16, kDynamicRowVectors = 3;
/// A box should leave room in the L2 cache for what streams through, so one
/// that takes over half of the scratch memory counts as this much slower.
constexpr double kLargeBoxPenalty = 1.1;
/// A first sweep that reads one line of each pixel is slower by this share than
/// one that reads many. It takes up to so many lines.
constexpr double kLoneLinePenalty = 0.5, kMaxLines = 4;
constexpr int64_t kRegistersPerVector = 8;
/// Windows that overlap more than this suffer if pixels share one set of the L1
/// cache, or even two. Their tile then has this side, and this many vectors.
constexpr double kLightOverlap = 4, kHeavyOverlap = 16;
constexpr int64_t kCollidingSide = 7, kCollidingVectors = 16;
/// Larger windows would repeat too much of their first sweep in such a tile.
constexpr double kMaxCollidingTaps = 200;
/// An output joins two partial results, which take a step each.
constexpr double kStepsPerOutput = 3;

static void sizeLine(Candidate &candidate, unsigned dim) {
  const WindowAxis &window = candidate.getWindow(dim);
  RowLayout row = candidate.getRow();
  if (dim != row.dim || candidate.lanes == 1) {
    double root = std::sqrt(static_cast<double>(window.kernel.getStatic()));
    int64_t span = std::clamp<int64_t>(std::lround(3 * root), 12,
                                       candidate.hasTwoSweeps ? 32 : 48);
    return candidate.setEvenTile(dim, span / window.stride);
  }
  bool isShort = !window.outputSize.getConstant() &&
                 window.kernel.getStatic() <= kMaxShortTaps;
  int64_t vectors =
      (isShort ? kDynamicRowVectors : kRowVectors) / window.stride;
  candidate.setEvenTile(dim, vectors * candidate.lanes / row.pixelSize);
}

/// Returns the cache lines that a tile spans along the innermost dimension.
static double countLines(const Candidate &candidate) {
  return static_cast<double>(candidate.tile[candidate.innermost] *
                             candidate.getTapBytes()) /
         static_cast<double>(candidate.target.getCacheLine());
}

/// Takes several lines of each pixel, as far as the registers allow, so that
/// prefetchers see runs and pixels spread over more sets of the cache.
static void takeRunOfChannels(Candidate &candidate) {
  const PoolDim &inner = candidate.pool->dims[candidate.innermost];
  int64_t &size = candidate.tile[candidate.innermost];
  while (!inner.isPooled() && inner.window.outputSize.getConstant() &&
         candidate.getNumTiles(candidate.innermost) % 2 == 0 &&
         2 * size / candidate.lanes <=
             candidate.target.getRegisters() / kRegistersPerVector &&
         countLines(candidate) < kMaxLines)
    size *= 2;
}

/// Takes a cache line of each pixel, which also gives a loop two accumulators.
static void takeLineOfChannels(Candidate &candidate) {
  if (!candidate.pool->dims[candidate.innermost].isPooled() &&
      candidate.getNumTiles(candidate.innermost) > 1 &&
      candidate.lanes * candidate.getTapBytes() <
          candidate.target.getCacheLine())
    candidate.tile[candidate.innermost] *= 2;
}

/// Gives windows that are many tiles long a box of about half their length.
static void shareMiddles(Candidate &candidate, unsigned dim) {
  const WindowAxis &window = candidate.getWindow(dim);
  int64_t count = std::min(window.kernel.getStatic() /
                               (2 * window.stride * candidate.tile[dim]),
                           kMaxScheduleFactor);
  if (window.outputSize.getConstant()) {
    int64_t numTiles = candidate.getNumTiles(dim);
    count = llvm::divideCeilSigned(
        numTiles,
        llvm::divideCeilSigned(numTiles, std::max<int64_t>(count, 1)));
  }
  if (count < kMinSharingTiles)
    return;
  candidate.box.assign(candidate.tile.size(), 1);
  candidate.box[dim] = count;
}

bool pooling::tryLongWindows(Candidate &candidate) {
  std::optional<unsigned> dim = findLongDim(*candidate.pool, /*unroll=*/0);
  if (!dim || candidate.getRow().pixelSize > 1)
    return false;
  int64_t taps = candidate.getWindow(*dim).kernel.getStatic();
  if (taps <= kMaxTapsPerDim &&
      !candidate.decide(Decision::LongWindows, taps > kMaxShortTaps))
    return false;
  candidate.reason = "the windows are too long to unroll, so a loop reduces "
                     "the taps that a tile's windows share";
  sizeLine(candidate, *dim);
  takeLineOfChannels(candidate);
  shareMiddles(candidate, *dim);
  return true;
}

/// Unrolls short windows, and gives long ones a loop between their ends.
static bool chooseUnrolling(Candidate &candidate, const SeparatedPool &sweeps) {
  int64_t longest = 0, numColumns = 0;
  for (auto [index, dim] : llvm::enumerate(candidate.pool->dims)) {
    longest = std::max(longest, dim.window.kernel.getStatic());
    numColumns += isColumnDim(*candidate.pool, index);
  }
  if (longest > kMaxShortTaps && candidate.getRow().pixelSize == 1 &&
      findLongDim(sweeps.rows, 0) && findLongDim(sweeps.columns, 0))
    return true;
  Candidate columns(sweeps.columns, candidate.target);
  columns.unrollUpTo(kMaxColumnTaps, kMaxColumnTaps);
  candidate.unroll = std::max<int64_t>(columns.unroll, 1);
  return longest <= kMaxTapsPerDim && numColumns > 0;
}

/// Sizes the tile of a second sweep along several dimensions.
static void sizeBlock(Candidate &candidate, const SeparatedPool &sweeps,
                      ArrayRef<unsigned> columnDims) {
  for (unsigned dim : columnDims) {
    int64_t span = dim == columnDims.back() ? 6 : 2;
    if (isUnrolled(sweeps.columns, candidate.unroll, dim))
      candidate.setEvenTile(dim, span / candidate.getWindow(dim).stride);
  }
}

/// Grows the box along the columns while it takes at most `bytes`. Returns the
/// loads and combines for each vector of outputs, or infinity if no box fits.
static double growBox(Candidate &candidate, ArrayRef<unsigned> columnDims,
                      int64_t bytes) {
  auto getBox = [&] {
    return llvm::expectedToOptional(StagingTile::get(
        *candidate.pool, candidate.getAttr(), candidate.target));
  };
  candidate.box.assign(candidate.tile.size(), 1);
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (unsigned dim : columnDims) {
      bool isDynamic = !candidate.getWindow(dim).outputSize.getConstant();
      if (candidate.box[dim] >=
              (isDynamic ? 4 : 1) * candidate.getNumTiles(dim) ||
          candidate.box[dim] == kMaxScheduleFactor / 8)
        continue;
      ++candidate.box[dim];
      std::optional<StagingTile> box = getBox();
      if (box && box->scratchBytes <= bytes)
        hasGrown = true;
      else
        --candidate.box[dim];
    }
  }
  std::optional<StagingTile> box = getBox();
  if (!box)
    return HUGE_VAL;

  auto getLineCost = [&](unsigned dim) {
    const WindowAxis &window = candidate.getWindow(dim);
    return kStepsPerOutput + static_cast<double>(window.kernel.getStatic()) /
                                 static_cast<double>(candidate.tile[dim]);
  };
  double firstSweep = getLineCost(candidate.pool->getLastPooledDim());
  for (unsigned dim : columnDims)
    firstSweep *= static_cast<double>(box->rowResults[dim]) /
                  static_cast<double>(box->outputs[dim]);
  // Half a cache line of each pixel takes as long to fetch as a whole one.
  double lines = countLines(candidate);
  if (lines < 1)
    firstSweep *= 1.25;
  if (!candidate.pool->dims[candidate.innermost].isPooled())
    firstSweep *= 1 + kLoneLinePenalty / std::max(lines, 1.0);
  return firstSweep + getLineCost(columnDims.back());
}

/// Halves the tile along the rows, or else along the channels.
static bool narrowTile(Candidate &candidate) {
  unsigned last = candidate.pool->getLastPooledDim();
  if (candidate.innermost != last &&
      candidate.tile[candidate.innermost] > candidate.lanes &&
      candidate.tile[last] <= 16) {
    candidate.tile[candidate.innermost] /= 2;
    return true;
  }
  int64_t before = candidate.tile[last];
  candidate.setEvenTile(last, before / 2);
  return candidate.tile[last] < before;
}

/// Whether the pixels under a tile would evict each other, since their lines
/// crowd into one or two sets of the L1 cache, as with 1024 f32 channels.
static bool pixelsCollide(const Candidate &candidate) {
  const PoolDim &inner = candidate.pool->dims[candidate.innermost];
  double overlap = candidate.getOverlap();
  bool isHeavy = overlap > kHeavyOverlap;
  if (inner.isPooled() || overlap <= kLightOverlap ||
      candidate.countTaps() > kMaxCollidingTaps ||
      (!isHeavy && !fitsLastCache(candidate)))
    return false;
  // Two sets are enough for sweeps whose vectors are whole lines.
  bool needsMoreSets =
      isHeavy && (overlap <= kMinSweepOverlap || countLines(candidate) < 1);
  int64_t period = candidate.target.getL1Bytes() /
                   candidate.target.getL1Ways() / (needsMoreSets ? 2 : 1);
  Index pixelBytes = inner.window.inputSize * candidate.getTapBytes();
  return pixelBytes.getConstant().value_or(0) > 0 &&
         pixelBytes.getStatic() % std::max<int64_t>(period, 1) == 0;
}

/// Reads as long a run of each pixel as fits, which spreads over many sets.
static void sizeForCollisions(Candidate &candidate, unsigned columnDim) {
  for (unsigned dim : {columnDim, candidate.pool->getLastPooledDim()})
    candidate.setEvenTile(dim, kCollidingSide);
  for (int64_t vectors = kCollidingVectors; vectors > 0; vectors /= 2) {
    candidate.setEvenTile(candidate.innermost, vectors * candidate.lanes);
    if (std::isfinite(growBox(candidate, columnDim, /*bytes=*/0)))
      return;
  }
}

bool pooling::tryCpuSweeps(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  SmallVector<unsigned> columnDims = llvm::filter_to_vector(
      llvm::seq<unsigned>(pool.dims.size()),
      [&](unsigned dim) { return isColumnDim(pool, dim); });
  bool isDynamic =
      !candidate.getWindow(pool.getLastPooledDim()).outputSize.getConstant() &&
      candidate.getRow().pixelSize == 1;
  bool collides = columnDims.size() == 1 && pixelsCollide(candidate);
  bool isWorthIt = collides ||
                   candidate.getOverlap() >
                       (isDynamic ? kMinDynamicOverlap : kMinSweepOverlap) ||
                   candidate.countTaps() > kMaxSeparableTaps;
  bool areSliding = llvm::all_of(pool.dims, [](const PoolDim &dim) {
    return !dim.isWhole && dim.window.kernel.getConstant();
  });
  if (candidate.getOverlap() <= kMinOverlap ||
      !candidate.decide(Decision::TwoSweeps, isWorthIt) || !areSliding ||
      !candidate.canDivideWindows() || pool.hasTables ||
      findLongDim(pool, /*unroll=*/0))
    return false;

  Candidate staged = candidate;
  staged.hasTwoSweeps = true;
  SeparatedPool sweeps(pool);
  if (!chooseUnrolling(staged, sweeps))
    return false;
  sizeLine(staged, pool.getLastPooledDim());
  if (collides) {
    sizeForCollisions(staged, columnDims.front());
  } else if (columnDims.size() == 1) {
    sizeLine(staged, columnDims.front());
    takeLineOfChannels(staged);
    if (staged.unroll > 0 && staged.countTaps() <= kMaxSeparableTaps)
      takeRunOfChannels(staged);
  } else {
    sizeBlock(staged, sweeps, columnDims);
  }
  // A narrower box is higher, and so repeats less of its first sweep.
  Candidate best = staged;
  double leastCost =
      growBox(best, columnDims, candidate.target.getScratchBytes() / 2);
  do {
    double cost =
        growBox(staged, columnDims, candidate.target.getScratchBytes());
    if (cost * kLargeBoxPenalty < leastCost) {
      leastCost = cost * kLargeBoxPenalty;
      best = staged;
    }
  } while (!collides && narrowTile(staged));
  if (std::isinf(leastCost))
    return false;
  best.reason = "the windows overlap so much that two sweeps through the stack "
                "beat the halo of a register tile";
  candidate = best;
  return true;
}
