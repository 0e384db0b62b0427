//===- CudaSchedule.cpp - Choose a schedule for a GPU ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileWork.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

constexpr int64_t kBlockSize = 256;
/// Enough threads to keep the memory system of a large GPU busy.
constexpr double kEnoughThreads = 1 << 17;
constexpr int64_t kMaxSequentialTaps = 32;
constexpr int64_t kMaxSeparableTaps = 256, kMaxTapsPerDim = 32;
constexpr int64_t kMaxTableTaps = 16;
/// The windows over one input up to which a single pass is faster than two.
/// Lanes along a row share loads, and go further.
constexpr double kMaxOverlap = 36, kMaxRowOverlap = 100;
/// Beyond this many live words or unrolled loads, ptxas runs out of registers.
constexpr double kMaxLiveWords = 144, kMaxLoadedWords = 400;
/// A member of a team should fold at least this many vectors.
constexpr int64_t kMinShare = 4;

/// Returns the widest vector up to `lanes` that is aligned in rows of `size`.
static int64_t alignLanes(int64_t lanes, const Index &size) {
  return std::gcd(lanes, std::max<int64_t>(size.getConstant().value_or(1), 1));
}

static int64_t bitFloor(double value) {
  return llvm::bit_floor(static_cast<uint64_t>(std::clamp(value, 1.0, 1e9)));
}

/// Whether threads should share windows: where one window is a long run of
/// memory, or where there are too few outputs to occupy the GPU.
static bool prefersTeams(const Draft &draft) {
  const PoolDim &dim = draft.pool->dims[draft.pool->getLastPooledDim()];
  int64_t taps = estimate(dim.window.kernel);
  if (!draft.canDivideWindows() || taps < 2 * kMinShare)
    return false;
  return dim.isWhole || dim.start || dim.window.stride >= 2 * kMinShare ||
         taps > kMaxTapsPerDim;
}

static void vectorizeChannels(Draft &draft) {
  if (draft.pool->dims[draft.innermost].isPooled() ||
      draft.tablesVaryAlong(draft.innermost))
    return;
  const WindowAxis &window = draft.getWindow(draft.innermost);
  draft.lanes =
      alignLanes(kCudaVectorBytes / draft.getTapBytes(), window.inputSize);
  draft.lanes = draft.tile[draft.innermost] =
      alignLanes(draft.lanes, window.outputSize);
}

static void formTeams(Draft &draft) {
  const Pool &pool = *draft.pool;
  unsigned index = pool.getLastPooledDim();
  const PoolDim &dim = pool.dims[index];
  auto taps = static_cast<double>(estimate(dim.window.kernel));

  if (index == draft.innermost) {
    // The members of a team read neighbouring taps.
    if (dim.isWhole) {
      draft.lanes = alignLanes(kCudaVectorBytes / draft.getTapBytes(),
                               dim.window.inputSize);
      draft.laneUse = draft.lanes > 1 ? LaneUse::Taps : LaneUse::Outputs;
    }
    double vectors = taps / draft.lanes;
    int64_t most = bitFloor(vectors / kMinShare);
    int64_t wanted =
        std::max(kWarpSize, bitFloor(kEnoughThreads / draft.countTiles()));
    draft.split =
        std::clamp(std::min(most, wanted),
                   std::min<int64_t>(bitFloor(vectors), 8), kBlockSize);
    return;
  }

  // Neighbouring threads read neighbouring channels, so members lie further
  // apart.
  vectorizeChannels(draft);
  draft.split = std::min({bitFloor(taps / kMinShare), kWarpSize,
                          bitFloor(kEnoughThreads / draft.countTiles())});
  if (draft.split > 1)
    draft.splitStride = kBlockSize / draft.split;
  else if (dim.start)
    draft.unrollUpTo(kMaxTableTaps, kMaxTableTaps);
}

/// Gives each thread as many outputs of a row as one 16-byte load leads to.
static void vectorizeRow(Draft &draft) {
  const WindowAxis &window = draft.getWindow(draft.innermost);
  if (draft.pool->hasTables ||
      !isUnrolled(*draft.pool, draft.unroll, draft.innermost) ||
      !window.low.getConstant())
    return;
  int64_t chunk =
      alignLanes(kCudaVectorBytes / draft.getTapBytes(), window.inputSize);
  int64_t lanes = chunk / std::gcd(chunk, window.stride);
  draft.lanes = draft.tile[draft.innermost] =
      alignLanes(lanes, window.outputSize);
}

/// Returns the time that the pool takes, relative to streaming its tensors
/// once. The weights were fitted to a sweep of schedules on an H200.
static double estimateTime(const Draft &draft) {
  const Pool &pool = *draft.pool;
  TileWork work(draft);
  auto vectorBytes = static_cast<double>(draft.lanes * draft.getTapBytes());
  double words = std::max(vectorBytes / 4, 1.0);
  bool staysPacked = pool.combiner && pool.combiner->isIdempotent;
  double foldWords = staysPacked ? words : static_cast<double>(draft.lanes);
  if (work.live * foldWords > kMaxLiveWords ||
      work.unrolledLoads * words > kMaxLoadedWords)
    return HUGE_VAL;

  double bytes = work.streamed * vectorBytes;
  double instructions = work.loads * (1 + 1.6 * words + 2 * work.guardedShare) +
                        0.6 * work.folds * foldWords +
                        (pool.hasTables ? 60 : 12);
  // Instructions compete with memory at about 11 for each byte.
  double time = 1 + instructions * work.overrun / (11 * bytes);
  if (pool.dims[draft.innermost].isPooled()) {
    // A block spans several rows, so a tall tile scatters a warp's accesses.
    time *= 1 + bytes / 600;
  } else {
    // A block spans a part of a row, so shared rows come from L2 again.
    time = (time + 0.14 * (work.rowOverlap - 1)) * (1 + bytes / 2000);
  }
  return time * std::max(kEnoughThreads / draft.countTiles(), 1.0);
}

/// Whether overlapping windows are too large for one tile to share their work,
/// yet short enough along each dimension to be unrolled.
static bool isLarge(const Draft &draft) {
  for (const PoolDim &dim : draft.pool->dims)
    if (estimate(dim.window.kernel) > kMaxTapsPerDim ||
        dim.window.dilation != 1)
      return false;
  bool poolsRow = draft.pool->dims[draft.innermost].isPooled();
  return draft.getOverlap() >
         (poolsRow && draft.lanes > 1 ? kMaxRowOverlap : kMaxOverlap);
}

static void tileWindows(Draft &draft) {
  const Pool &pool = *draft.pool;
  if (pool.hasTables)
    draft.unrollUpTo(kMaxTableTaps, kMaxTableTaps);
  else if (pool.combiner)
    draft.unrollUpTo(kMaxSeparableTaps, kMaxTapsPerDim);
  else
    draft.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
  bool poolsRow = pool.dims[draft.innermost].isPooled();
  poolsRow ? vectorizeRow(draft) : vectorizeChannels(draft);
  if (isLarge(draft) && tryTwoPasses(draft))
    return;

  // A longer run of the innermost dimension would leave gaps in a warp's
  // accesses.
  SmallVector<unsigned> dims =
      llvm::filter_to_vector(llvm::seq(draft.innermost), [&](unsigned dim) {
        return isUnrolled(pool, draft.unroll, dim);
      });
  // Unpooled dimensions share nothing, and serve only if there is no other.
  auto isUnpooled = [&](unsigned dim) { return !pool.dims[dim].isPooled(); };
  if (!llvm::all_of(dims, isUnpooled))
    llvm::erase_if(dims, isUnpooled);
  draft.searchTile(dims, [&] { return estimateTime(draft); });

  // Overlapping windows in rows of odd length would be read an element at a
  // time.
  const WindowAxis &row = draft.getWindow(draft.innermost);
  if (poolsRow && draft.lanes == 1 && row.stride == 1 && !row.kernel.is(1))
    tryCopyingPlanes(draft);
}

ScheduleAttr pooling::chooseCudaSchedule(const Pool &pool) {
  Draft draft(pool);
  draft.block = kBlockSize;
  prefersTeams(draft) ? formTeams(draft) : tileWindows(draft);
  return draft.getAttr(Processor::Cuda);
}
