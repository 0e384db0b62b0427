//===- CudaBox.cpp - Choose what a block keeps in shared memory -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Draft.h"

#include "pooling/Codegen/Analysis/Box.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

/// Leaves room for several blocks on a multiprocessor, so that some load while
/// others fold.
constexpr int64_t kPreferredSharedBytes = int64_t{24} * 1024;
constexpr int64_t kMaxBoxThreads = 384;
/// Up to this length, one tile takes a whole line and so needs no guards.
constexpr int64_t kMaxWholeLine = 24, kLineTile = 8;
constexpr double kMaxSecondPassTaps = 64;
/// The run of memory that a box should take along the innermost dimension.
constexpr int64_t kChannelBytes = 64, kRowBytes = 256;

static std::optional<Box> getBox(const Draft &draft) {
  return llvm::expectedToOptional(
      Box::get(*draft.pool, draft.getAttr(Processor::Cuda)));
}

/// Returns the tiles in a box. Each of two passes has the tiles along one side.
static int64_t countOwnTiles(const Draft &draft) {
  int64_t count = 1, shortest = INT64_MAX;
  for (auto [dim, size] : llvm::enumerate(draft.box)) {
    count *= std::min(size, draft.getNumTiles(dim));
    if (draft.pool->dims[dim].isPooled())
      shortest =
          std::min(shortest, draft.tile[dim] /
                                 (dim == draft.innermost ? draft.lanes : 1));
  }
  return draft.hasTwoPasses ? count * shortest : count;
}

/// Sizes the block so that its threads all take about as many tiles.
static void fitBlock(Draft &draft) {
  int64_t warps = llvm::divideCeilSigned(countOwnTiles(draft), kWarpSize);
  int64_t rounds = llvm::divideCeilSigned(warps * kWarpSize, kMaxBoxThreads);
  draft.block = llvm::divideCeilSigned(warps, rounds) * kWarpSize;
}

/// Doubles the box along `dim` while it stays valid and small.
static void growBox(Draft &draft, unsigned dim) {
  while (draft.box[dim] < std::min(draft.getNumTiles(dim), kMaxBoxThreads) &&
         countOwnTiles(draft) < kMaxBoxThreads / 2) {
    int64_t before = draft.box[dim];
    draft.box[dim] = std::min(2 * before, draft.getNumTiles(dim));
    std::optional<Box> box = getBox(draft);
    if (!box || box->sharedBytes > kPreferredSharedBytes) {
      draft.box[dim] = before;
      return;
    }
  }
}

/// Returns the last dimension before the pooled ones, if there is one.
static std::optional<unsigned> getPlaneDim(const Pool &pool) {
  const auto *first = llvm::find_if(pool.dims, std::mem_fn(&PoolDim::isPooled));
  if (first == pool.dims.begin())
    return std::nullopt;
  return first - pool.dims.begin() - 1;
}

bool pooling::tryCopyingPlanes(Draft &draft) {
  std::optional<unsigned> planeDim = getPlaneDim(*draft.pool);
  if (!planeDim)
    return false;
  Draft staged = draft;
  staged.copiesPlanes = true;
  staged.box.assign(draft.tile.size(), 1);
  for (unsigned dim = 0; dim < draft.tile.size(); ++dim) {
    if (dim <= *planeDim)
      staged.tile[dim] = 1;
    else
      staged.box[dim] = std::min(staged.getNumTiles(dim), kMaxBoxThreads);
  }

  // The fewest planes that are whole vectors.
  for (int64_t &planes = staged.box[*planeDim];; planes *= 2) {
    std::optional<Box> box = getBox(staged);
    if (!box || planes > kCudaVectorBytes)
      return false;
    if (std::gcd(box->numInputs, box->numOutputs) * draft.getTapBytes() %
            kCudaVectorBytes ==
        0)
      break;
  }
  growBox(staged, *planeDim);
  fitBlock(staged);
  draft = staged;
  return true;
}

bool pooling::tryTwoPasses(Draft &draft) {
  const Pool &pool = *draft.pool;
  Draft staged = draft;
  staged.hasTwoPasses = true;
  staged.box.assign(draft.tile.size(), 1);
  staged.unroll = llvm::count_if(pool.dims, std::mem_fn(&PoolDim::isPooled));
  int64_t numLines = 0;
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(pool.dims.size()))) {
    int64_t step = staged.tile[dim] = dim == draft.innermost ? draft.lanes : 1;
    if (!pool.dims[dim].isPooled() || ++numLines > 2 || step > 1)
      continue;
    const WindowAxis &window = draft.getWindow(dim);
    staged.tile[dim] =
        estimate(window.inputSize) <= kMaxWholeLine
            ? std::min(estimate(window.outputSize), kMaxWholeLine)
            : llvm::divideCeilSigned(kLineTile, window.stride);
  }
  double rowTaps = static_cast<double>(
      estimate(draft.getWindow(pool.getLastPooledDim()).kernel));
  if (draft.countTaps() / rowTaps > kMaxSecondPassTaps || !getBox(staged))
    return false;

  bool poolsRow = pool.dims[draft.innermost].isPooled();
  // Threads that each load a row of their own would not coalesce.
  if (poolsRow && draft.lanes == 1 && tryCopyingPlanes(staged)) {
    draft = staged;
    return true;
  }
  int64_t tileBytes = staged.tile[draft.innermost] * draft.getTapBytes();
  staged.box[draft.innermost] =
      llvm::divideCeilSigned(poolsRow ? kRowBytes : kChannelBytes, tileBytes);
  if (!getBox(staged))
    return false;
  // The halo lies along the outer pooled dimensions, so those grow first.
  for (auto [index, dim] : llvm::enumerate(pool.dims))
    if (dim.isPooled())
      growBox(staged, index);
  if (std::optional<unsigned> planeDim = getPlaneDim(pool);
      planeDim && poolsRow)
    growBox(staged, *planeDim);
  fitBlock(staged);
  draft = staged;
  return true;
}
