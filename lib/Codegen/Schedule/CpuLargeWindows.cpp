//===- CpuLargeWindows.cpp - CPU schedules for large windows --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A tile of n windows of k taps along one dimension reads n + k taps and folds
// each about once. Large windows are therefore folded one dimension at a time,
// in tiles that grow with the root of k, which balances the taps that are read
// again against the partial folds that spill.
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;

/// From this many windows over an input on, a pass through the stack costs less
/// than the halo of a tile with two long sides. Dynamic sizes have short tiles.
constexpr double kMinTwoPassOverlap = 40, kMinDynamicOverlap = 20;
/// Up to this length, unrolling a window is as short as a loop with two ends.
constexpr int64_t kMaxShortTaps = 32;
/// A second pass along several dimensions unrolls as many as have these taps.
constexpr int64_t kMaxColumnTaps = 81;
/// Neighbouring outputs in lanes share a halo that is whole vectors long.
constexpr int64_t kRowVectors = 16, kDynamicRowVectors = 3;
/// A box should leave room in the second cache for what streams through.
constexpr int64_t kPreferredBoxBytes = kMaxStackBytes / 2;
constexpr double kLargeBoxPenalty = 1.1;
/// An output joins two partial folds, which take a step each.
constexpr double kStepsPerOutput = 3;

static void sizeLine(Draft &draft, unsigned dim) {
  const WindowAxis &window = draft.getWindow(dim);
  RowLayout row = draft.getRow();
  if (dim != row.dim || draft.lanes == 1) {
    double root = std::sqrt(static_cast<double>(window.kernel.getStatic()));
    int64_t span = std::clamp<int64_t>(std::lround(3 * root), 12,
                                       draft.hasTwoPasses ? 32 : 48);
    return draft.setEvenTile(dim, span / window.stride);
  }
  bool isShort = !window.outputSize.getConstant() &&
                 window.kernel.getStatic() <= kMaxShortTaps;
  int64_t vectors =
      (isShort ? kDynamicRowVectors : kRowVectors) / window.stride;
  draft.setEvenTile(dim, vectors * draft.lanes / row.pixelSize);
}

/// Takes a cache line of each pixel, which also gives a loop two accumulators.
static void takeLineOfChannels(Draft &draft) {
  if (!draft.pool->dims[draft.innermost].isPooled() &&
      draft.getNumTiles(draft.innermost) > 1 &&
      draft.lanes * draft.getTapBytes() < kCacheLineBytes)
    draft.tile[draft.innermost] *= 2;
}

bool pooling::tryLongWindows(Draft &draft) {
  std::optional<unsigned> dim = findLongDim(*draft.pool, /*unroll=*/0);
  if (!dim || draft.getRow().pixelSize > 1 ||
      draft.getWindow(*dim).kernel.getStatic() <= kMaxShortTaps)
    return false;
  sizeLine(draft, *dim);
  takeLineOfChannels(draft);
  return true;
}

/// Unrolls short windows, and gives long ones a loop between their ends.
static bool chooseUnrolling(Draft &draft, const SplitPool &passes) {
  int64_t longest = 0, numColumns = 0;
  for (auto [index, dim] : llvm::enumerate(draft.pool->dims)) {
    longest = std::max(longest, dim.window.kernel.getStatic());
    numColumns += isColumnDim(*draft.pool, index);
  }
  if (longest > kMaxShortTaps && draft.getRow().pixelSize == 1 &&
      findLongDim(passes.rows, 0) && findLongDim(passes.columns, 0))
    return true;
  Draft columns(passes.columns);
  columns.unrollUpTo(kMaxColumnTaps, kMaxColumnTaps);
  draft.unroll = std::max<int64_t>(columns.unroll, 1);
  return longest <= kMaxTapsPerDim && numColumns > 0;
}

/// Sizes the tile of a second pass along several dimensions.
static void sizeBlock(Draft &draft, const SplitPool &passes,
                      ArrayRef<unsigned> columnDims) {
  for (unsigned dim : columnDims) {
    int64_t span = dim == columnDims.back() ? 6 : 2;
    if (isUnrolled(passes.columns, draft.unroll, dim))
      draft.setEvenTile(dim, span / draft.getWindow(dim).stride);
  }
}

/// Grows the box along the columns while it takes at most `bytes`. Returns the
/// loads and folds for each vector of outputs, or infinity if no box fits.
static double growBox(Draft &draft, ArrayRef<unsigned> columnDims,
                      int64_t bytes) {
  auto getBox = [&] {
    return llvm::expectedToOptional(
        Box::get(*draft.pool, draft.getAttr(Processor::Cpu)));
  };
  draft.box.assign(draft.tile.size(), 1);
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (unsigned dim : columnDims) {
      bool isDynamic = !draft.getWindow(dim).outputSize.getConstant();
      if (draft.box[dim] >= (isDynamic ? 4 : 1) * draft.getNumTiles(dim) ||
          draft.box[dim] == kMaxScheduleFactor / 8)
        continue;
      ++draft.box[dim];
      std::optional<Box> box = getBox();
      if (box && box->sharedBytes <= bytes)
        hasGrown = true;
      else
        --draft.box[dim];
    }
  }
  std::optional<Box> box = getBox();
  if (!box)
    return HUGE_VAL;

  auto getLineCost = [&](unsigned dim) {
    const WindowAxis &window = draft.getWindow(dim);
    return kStepsPerOutput + static_cast<double>(window.kernel.getStatic()) /
                                 static_cast<double>(draft.tile[dim]);
  };
  double firstPass = getLineCost(draft.pool->getLastPooledDim());
  for (unsigned dim : columnDims)
    firstPass *= static_cast<double>(box->rowFolds[dim]) /
                 static_cast<double>(box->outputs[dim]);
  // Half a cache line of each pixel takes as long to fetch as a whole one.
  if (draft.tile[draft.innermost] * draft.getTapBytes() < kCacheLineBytes)
    firstPass *= 1.25;
  return firstPass + getLineCost(columnDims.back());
}

/// Halves the tile along the rows, or else along the channels.
static bool narrowTile(Draft &draft) {
  unsigned last = draft.pool->getLastPooledDim();
  if (draft.innermost != last && draft.tile[draft.innermost] > draft.lanes &&
      draft.tile[last] <= 16) {
    draft.tile[draft.innermost] = draft.lanes;
    return true;
  }
  int64_t before = draft.tile[last];
  draft.setEvenTile(last, before / 2);
  return draft.tile[last] < before;
}

bool pooling::tryTwoCpuPasses(Draft &draft) {
  const Pool &pool = *draft.pool;
  SmallVector<unsigned> columnDims = llvm::filter_to_vector(
      llvm::seq<unsigned>(pool.dims.size()),
      [&](unsigned dim) { return isColumnDim(pool, dim); });
  bool isDynamic =
      !draft.getWindow(pool.getLastPooledDim()).outputSize.getConstant();
  bool isWorthIt = draft.getOverlap() >
                       (isDynamic ? kMinDynamicOverlap : kMinTwoPassOverlap) ||
                   (draft.getOverlap() > kMinOverlap &&
                    draft.countTaps() > kMaxSeparableTaps);
  bool areSliding = llvm::all_of(pool.dims, [](const PoolDim &dim) {
    return !dim.isWhole && dim.window.kernel.getConstant();
  });
  if (!isWorthIt || !areSliding || !draft.canDivideWindows() ||
      pool.hasTables || findLongDim(pool, /*unroll=*/0))
    return false;

  Draft staged = draft;
  staged.hasTwoPasses = true;
  SplitPool passes(pool);
  if (!chooseUnrolling(staged, passes))
    return false;
  sizeLine(staged, pool.getLastPooledDim());
  if (columnDims.size() == 1) {
    sizeLine(staged, columnDims.front());
    takeLineOfChannels(staged);
  } else {
    sizeBlock(staged, passes, columnDims);
  }
  // A narrower box is higher, and so repeats less of its first pass.
  Draft best = staged;
  double leastCost = growBox(best, columnDims, kPreferredBoxBytes);
  do {
    double cost = growBox(staged, columnDims, kMaxStackBytes);
    if (cost * kLargeBoxPenalty < leastCost) {
      leastCost = cost * kLargeBoxPenalty;
      best = staged;
    }
  } while (narrowTile(staged));
  if (std::isinf(leastCost))
    return false;
  draft = best;
  return true;
}
