//===- GpuSchedule.cpp - Choose a schedule for a GPU ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileWork.h"

#include "ScheduleCheck.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

constexpr int64_t kBlockSize = 256;
constexpr int64_t kMaxSequentialTaps = 32;
constexpr int64_t kMaxSeparableTaps = 256, kMaxTapsPerDim = 32;
constexpr int64_t kMaxTableTaps = 16;
/// The windows over one input up to which one sweep is faster than two.
/// Lanes along a row share loads, and go further.
constexpr double kMaxOverlap = 36, kMaxRowOverlap = 100;
/// For each register of a thread, the live words and the unrolled loads beyond
/// which ptxas spills.
constexpr double kMaxLiveWords = 0.565, kMaxLoadedWords = 1.57;
/// A member of a team should reduce at least this many vectors.
constexpr int64_t kMinShare = 4;

/// Returns the widest vector up to `lanes` that is aligned in rows of `size`.
static int64_t alignLanes(int64_t lanes, const Index &size) {
  return std::gcd(lanes, std::max<int64_t>(size.getConstant().value_or(1), 1));
}

static int64_t bitFloor(double value) {
  return llvm::bit_floor(static_cast<uint64_t>(std::clamp(value, 1.0, 1e9)));
}

/// Returns how many threads a tile would need for the GPU to be saturated.
static double countThreadsPerTile(const Candidate &candidate) {
  return static_cast<double>(candidate.target.getSaturatingThreads()) /
         candidate.countTiles();
}

/// Whether threads should share windows: where one window is a long run of
/// memory, or where there are too few outputs to occupy the GPU.
static bool prefersTeams(const Candidate &candidate) {
  const PoolDim &dim = candidate.pool->dims[candidate.pool->getLastPooledDim()];
  int64_t taps = estimateSize(dim.window.kernel);
  if (!candidate.canDivideWindows() || taps < 2 * kMinShare)
    return false;
  return candidate.decide(Decision::Teams,
                          dim.isWhole || dim.start ||
                              dim.window.stride >= 2 * kMinShare ||
                              taps > kMaxTapsPerDim);
}

static void vectorizeChannels(Candidate &candidate) {
  if (candidate.pool->dims[candidate.innermost].isPooled() ||
      candidate.tablesVaryAlong(candidate.innermost))
    return;
  const WindowAxis &window = candidate.getWindow(candidate.innermost);
  candidate.lanes =
      alignLanes(candidate.target.getVectorBytes() / candidate.getTapBytes(),
                 window.inputSize);
  candidate.lanes = candidate.tile[candidate.innermost] =
      alignLanes(candidate.lanes, window.outputSize);
}

static void formTeams(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  unsigned index = pool.getLastPooledDim();
  const PoolDim &dim = pool.dims[index];
  auto taps = static_cast<double>(estimateSize(dim.window.kernel));
  candidate.reason = "the windows are long runs of memory, or too few to "
                     "occupy the GPU, so threads may share them";

  if (index == candidate.innermost) {
    // The members of a team read neighbouring taps.
    if (dim.isWhole) {
      candidate.lanes = alignLanes(candidate.target.getVectorBytes() /
                                       candidate.getTapBytes(),
                                   dim.window.inputSize);
      candidate.laneUse =
          candidate.lanes > 1 ? LaneUse::Taps : LaneUse::Outputs;
    }
    double vectors = taps / candidate.lanes;
    int64_t most = bitFloor(vectors / kMinShare);
    int64_t wanted = std::max(candidate.target.getSubgroup(),
                              bitFloor(countThreadsPerTile(candidate)));
    candidate.split =
        std::clamp(std::min(most, wanted),
                   std::min<int64_t>(bitFloor(vectors),
                                     std::min<int64_t>(8, candidate.block)),
                   candidate.block);
    return;
  }

  // Neighbouring threads read neighbouring channels, so members lie further
  // apart.
  vectorizeChannels(candidate);
  candidate.split =
      std::min({bitFloor(taps / kMinShare), candidate.target.getSubgroup(),
                bitFloor(countThreadsPerTile(candidate))});
  if (candidate.split > 1)
    candidate.splitStride = candidate.block / candidate.split;
  else if (dim.start)
    candidate.unrollUpTo(kMaxTableTaps, kMaxTableTaps);
}

/// Gives each thread as many outputs of a row as one 16-byte load leads to.
static void vectorizeRow(Candidate &candidate) {
  const WindowAxis &window = candidate.getWindow(candidate.innermost);
  if (candidate.pool->hasTables ||
      !isUnrolled(*candidate.pool, candidate.unroll, candidate.innermost) ||
      !window.low.getConstant())
    return;
  int64_t chunk =
      alignLanes(candidate.target.getVectorBytes() / candidate.getTapBytes(),
                 window.inputSize);
  int64_t lanes = chunk / std::gcd(chunk, window.stride);
  candidate.lanes = candidate.tile[candidate.innermost] =
      alignLanes(lanes, window.outputSize);
}

/// Returns the time that the pool takes, relative to streaming its tensors
/// once. The weights were fitted to a sweep of schedules on an H200.
static double estimateTime(const Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  TileWork work(candidate);
  auto vectorBytes =
      static_cast<double>(candidate.lanes * candidate.getTapBytes());
  double words = std::max(vectorBytes / 4, 1.0);
  bool staysPacked = pool.combiner && pool.combiner->isIdempotent;
  double partialWords =
      staysPacked ? words : static_cast<double>(candidate.lanes);
  auto registers = static_cast<double>(candidate.target.getRegisters());
  if (work.live * partialWords > kMaxLiveWords * registers ||
      work.unrolledLoads * words > kMaxLoadedWords * registers)
    return HUGE_VAL;

  double bytes = work.streamed * vectorBytes;
  double instructions = work.loads * (1 + 1.6 * words + 2 * work.guardedShare) +
                        0.6 * work.combines * partialWords +
                        (pool.hasTables ? 60 : 12);
  // Instructions compete with memory at about 11 for each byte.
  double time = 1 + instructions * work.overrun / (11 * bytes);
  if (pool.dims[candidate.innermost].isPooled()) {
    // A block spans several rows, so a tall tile scatters a warp's accesses.
    time *= 1 + bytes / 600;
  } else {
    // A block spans a part of a row, so shared rows come from L2 again.
    time = (time + 0.14 * (work.rowOverlap - 1)) * (1 + bytes / 2000);
  }
  return time * std::max(countThreadsPerTile(candidate), 1.0);
}

/// Whether overlapping windows are too large for one tile to share their work,
/// yet short enough along each dimension to be unrolled.
static bool isLarge(const Candidate &candidate) {
  for (const PoolDim &dim : candidate.pool->dims)
    if (estimateSize(dim.window.kernel) > kMaxTapsPerDim ||
        dim.window.dilation != 1)
      return false;
  bool poolsRow = candidate.pool->dims[candidate.innermost].isPooled();
  return candidate.getOverlap() >
         (poolsRow && candidate.lanes > 1 ? kMaxRowOverlap : kMaxOverlap);
}

static void tileWindows(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  if (pool.hasTables)
    candidate.unrollUpTo(kMaxTableTaps, kMaxTableTaps);
  else if (pool.combiner)
    candidate.unrollUpTo(kMaxSeparableTaps, kMaxTapsPerDim);
  else
    candidate.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
  bool poolsRow = pool.dims[candidate.innermost].isPooled();
  poolsRow ? vectorizeRow(candidate) : vectorizeChannels(candidate);
  if (candidate.decide(Decision::TwoSweeps, isLarge(candidate)) &&
      tryGpuSweeps(candidate))
    return;

  // A longer run of the innermost dimension would leave gaps in a warp's
  // accesses.
  SmallVector<unsigned> dims =
      llvm::filter_to_vector(llvm::seq(candidate.innermost), [&](unsigned dim) {
        return isUnrolled(pool, candidate.unroll, dim);
      });
  // Unpooled dimensions share nothing, and serve only if there is no other.
  auto isUnpooled = [&](unsigned dim) { return !pool.dims[dim].isPooled(); };
  if (!llvm::all_of(dims, isUnpooled))
    llvm::erase_if(dims, isUnpooled);
  candidate.searchTile(dims, [&] { return estimateTime(candidate); });

  // Overlapping windows in rows of odd length would be read an element at a
  // time.
  const WindowAxis &row = candidate.getWindow(candidate.innermost);
  if (poolsRow && candidate.decide(Decision::CopyPlanes, candidate.lanes == 1 &&
                                                             row.stride == 1 &&
                                                             !row.kernel.is(1)))
    tryCopyingPlanes(candidate);
}

Candidate pooling::chooseGpuSchedule(const Pool &pool, TargetAttr target,
                                     Decision overruled) {
  Candidate candidate(pool, target);
  candidate.overruled = overruled;
  candidate.reason = "no other tile fits in a thread's registers";
  candidate.block = std::min(kBlockSize, target.getMaxBlock());
  prefersTeams(candidate) ? formTeams(candidate) : tileWindows(candidate);
  return candidate;
}
