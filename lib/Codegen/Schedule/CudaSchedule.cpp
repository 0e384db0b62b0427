//===- CudaSchedule.cpp - Choose a schedule for a GPU ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Draft.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

constexpr int64_t kBlockSize = 256;
/// Enough threads to keep the memory system of a large GPU busy.
constexpr double kEnoughThreads = 1 << 17;
constexpr int64_t kMaxSequentialTaps = 32;
constexpr int64_t kMaxSeparableTaps = 256, kMaxTapsPerDim = 32;
/// The instructions that find a thread's tile.
constexpr double kTileOverhead = 40;
/// The words that a thread loads at which its registers, by leaving room for
/// fewer threads, double its cost.
constexpr double kLargeTile = 400;
/// A member of a team should fold at least this many vectors.
constexpr int64_t kMinShare = 4;

static int64_t getTapBytes(const Pool &pool) {
  Type type = pool.tap.getType();
  return type.isIndex() ? 8 : type.getIntOrFloatBitWidth() / 8;
}

/// Returns the widest vector up to `lanes` that is aligned in rows of `size`.
static int64_t alignLanes(int64_t lanes, const Index &size) {
  return std::gcd(lanes, size.getConstant().value_or(1));
}

static int64_t bitFloor(double value) {
  return llvm::bit_floor(static_cast<uint64_t>(std::clamp(value, 1.0, 1e9)));
}

/// Whether threads should share windows: where one window is a long run of
/// memory, or where there are too few outputs to occupy the GPU.
static bool prefersTeams(const Draft &draft) {
  const PoolDim &dim = draft.pool.dims[draft.pool.getLastPooledDim()];
  int64_t taps = estimate(dim.window.kernel);
  if (!draft.canDivideWindows() || taps < 2 * kMinShare)
    return false;
  return dim.isWhole || dim.start || dim.window.stride >= 2 * kMinShare ||
         taps > kMaxTapsPerDim;
}

static void vectorizeChannels(Draft &draft) {
  if (draft.tablesVaryAlong(draft.innermost))
    return;
  const WindowAxis &window = draft.getWindow(draft.innermost);
  draft.lanes =
      alignLanes(kCudaVectorBytes / getTapBytes(draft.pool), window.inputSize);
  draft.lanes = draft.tile[draft.innermost] =
      alignLanes(draft.lanes, window.outputSize);
}

static void formTeams(Draft &draft) {
  const Pool &pool = draft.pool;
  unsigned index = pool.getLastPooledDim();
  const PoolDim &dim = pool.dims[index];
  auto taps = static_cast<double>(estimate(dim.window.kernel));

  if (index == draft.innermost) {
    // The members of a team read neighbouring taps.
    if (dim.isWhole) {
      draft.lanes = alignLanes(kCudaVectorBytes / getTapBytes(pool),
                               dim.window.inputSize);
      draft.laneUse = draft.lanes > 1 ? LaneUse::Taps : LaneUse::Outputs;
    }
    double vectors = taps / draft.lanes;
    int64_t most = bitFloor(vectors / kMinShare);
    int64_t wanted =
        std::max(kWarpSize, bitFloor(kEnoughThreads / draft.countTiles()));
    draft.split =
        std::clamp(std::min(most, wanted),
                   std::min<int64_t>(bitFloor(vectors), 4), kBlockSize);
    return;
  }

  // Neighbouring threads read neighbouring channels, so members lie further
  // apart.
  vectorizeChannels(draft);
  draft.split = std::min({bitFloor(taps / kMinShare), kWarpSize,
                          bitFloor(2 * kEnoughThreads / draft.countTiles())});
  if (draft.split > 1)
    draft.splitStride = kBlockSize / draft.split;
}

/// Gives each thread as many outputs of a row as one 16-byte load leads to.
static void vectorizeRow(Draft &draft) {
  const WindowAxis &window = draft.getWindow(draft.innermost);
  if (draft.pool.hasTables || draft.unroll == 0 || !window.low.getConstant())
    return;
  int64_t chunk =
      alignLanes(kCudaVectorBytes / getTapBytes(draft.pool), window.inputSize);
  int64_t lanes = chunk / std::gcd(chunk, window.stride);
  draft.lanes = draft.tile[draft.innermost] =
      alignLanes(lanes, window.outputSize);
}

static void tileWindows(Draft &draft) {
  const Pool &pool = draft.pool;
  if (pool.hasTables)
    draft.unrollUpTo(kMaxSequentialTaps, 4);
  else if (pool.combiner)
    draft.unrollUpTo(kMaxSeparableTaps, kMaxTapsPerDim);
  else
    draft.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
  bool poolsRow = pool.dims[draft.innermost].isPooled();
  poolsRow ? vectorizeRow(draft) : vectorizeChannels(draft);

  int64_t rowTile = draft.tile[draft.innermost];
  double words = std::max(draft.lanes * getTapBytes(pool) / 4.0, 1.0);
  draft.searchTile([&](const TileWork &work) {
    // A longer run of a row would leave gaps between the accesses of a warp.
    if (draft.tile[draft.innermost] != rowTile)
      return HUGE_VAL;
    double instructions =
        work.loads * (1 + words) + work.folds * words + kTileOverhead;
    double idleness = std::max(kEnoughThreads / draft.countTiles(), 1.0);
    return instructions / work.outputs * work.overrun * idleness *
           (1 + work.unrolledLoads * words / kLargeTile);
  });
}

ScheduleAttr pooling::chooseCudaSchedule(const Pool &pool) {
  Draft draft(pool);
  draft.block = kBlockSize;
  prefersTeams(draft) ? formTeams(draft) : tileWindows(draft);
  return draft.getAttr(Processor::Cuda);
}
