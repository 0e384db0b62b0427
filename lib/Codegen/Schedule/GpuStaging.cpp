//===- GpuStaging.cpp - Choose what a block stages ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Candidate.h"

#include "Staging.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

constexpr int64_t kMaxBoxThreads = 384;
/// Up to this length, one tile takes a whole line and so needs no guards.
constexpr int64_t kMaxWholeLine = 24, kLineTile = 8;
constexpr double kMaxSecondSweepTaps = 64;
/// The run of memory that a box should take along the innermost dimension.
constexpr int64_t kChannelBytes = 64, kRowBytes = 256;

static std::optional<StagingTile> getBox(const Candidate &candidate) {
  return llvm::expectedToOptional(
      StagingTile::get(*candidate.pool, candidate.getAttr(), candidate.target));
}

/// Returns the tiles in a box. Each of two sweeps has the tiles along one side.
static int64_t countOwnTiles(const Candidate &candidate) {
  int64_t count = 1, shortest = INT64_MAX;
  for (auto [dim, size] : llvm::enumerate(candidate.box)) {
    count *= std::min(size, candidate.getNumTiles(dim));
    if (candidate.pool->dims[dim].isPooled())
      shortest = std::min(
          shortest, candidate.tile[dim] /
                        (dim == candidate.innermost ? candidate.lanes : 1));
  }
  return candidate.hasTwoSweeps ? count * shortest : count;
}

/// Sizes the block so that its threads all take about as many tiles.
static void fitBlock(Candidate &candidate) {
  int64_t subgroup = candidate.target.getSubgroup();
  int64_t most = std::max<int64_t>(
      std::min(kMaxBoxThreads, candidate.target.getMaxBlock()) / subgroup, 1);
  int64_t subgroups =
      llvm::divideCeilSigned(countOwnTiles(candidate), subgroup);
  int64_t rounds = llvm::divideCeilSigned(subgroups, most);
  candidate.block = llvm::divideCeilSigned(subgroups, rounds) * subgroup;
}

/// Doubles the box along `dim` while it stays valid and small.
static void growBox(Candidate &candidate, unsigned dim) {
  while (candidate.box[dim] <
             std::min(candidate.getNumTiles(dim), kMaxBoxThreads) &&
         countOwnTiles(candidate) < kMaxBoxThreads / 2) {
    int64_t before = candidate.box[dim];
    candidate.box[dim] = std::min(2 * before, candidate.getNumTiles(dim));
    std::optional<StagingTile> box = getBox(candidate);
    // Half leaves room for several blocks on a multiprocessor, so that some
    // load while others compute.
    if (!box || box->scratchBytes > candidate.target.getScratchBytes() / 2) {
      candidate.box[dim] = before;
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

bool pooling::tryCopyingPlanes(Candidate &candidate) {
  std::optional<unsigned> planeDim = getPlaneDim(*candidate.pool);
  if (!planeDim)
    return false;
  Candidate staged = candidate;
  staged.copiesPlanes = true;
  if (!staged.hasTwoSweeps)
    staged.reason =
        "rows of this length have no aligned vectors, but whole planes do";
  staged.box.assign(candidate.tile.size(), 1);
  for (unsigned dim = 0; dim < candidate.tile.size(); ++dim) {
    if (dim <= *planeDim)
      staged.tile[dim] = 1;
    else
      staged.box[dim] = std::min(staged.getNumTiles(dim), kMaxBoxThreads);
  }

  // The fewest planes that are whole vectors.
  for (int64_t &planes = staged.box[*planeDim];; planes *= 2) {
    std::optional<StagingTile> box = getBox(staged);
    if (!box || planes > candidate.target.getVectorBytes())
      return false;
    if (std::gcd(box->numInputs, box->numOutputs) * candidate.getTapBytes() %
            candidate.target.getVectorBytes() ==
        0)
      break;
  }
  growBox(staged, *planeDim);
  fitBlock(staged);
  candidate = staged;
  return true;
}

bool pooling::tryGpuSweeps(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  Candidate staged = candidate;
  staged.hasTwoSweeps = true;
  staged.reason = "the windows overlap so much that two sweeps through shared "
                  "memory beat the halo of a register tile";
  staged.box.assign(candidate.tile.size(), 1);
  staged.unroll = llvm::count_if(pool.dims, std::mem_fn(&PoolDim::isPooled));
  int64_t numLines = 0;
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(pool.dims.size()))) {
    int64_t step = staged.tile[dim] =
        dim == candidate.innermost ? candidate.lanes : 1;
    if (!pool.dims[dim].isPooled() || ++numLines > 2 || step > 1)
      continue;
    const WindowAxis &window = candidate.getWindow(dim);
    staged.tile[dim] =
        estimateSize(window.inputSize) <= kMaxWholeLine
            ? std::min(estimateSize(window.outputSize), kMaxWholeLine)
            : llvm::divideCeilSigned(kLineTile, window.stride);
  }
  double rowTaps = static_cast<double>(
      estimateSize(candidate.getWindow(pool.getLastPooledDim()).kernel));
  if (candidate.countTaps() / rowTaps > kMaxSecondSweepTaps || !getBox(staged))
    return false;

  bool poolsRow = pool.dims[candidate.innermost].isPooled();
  // Threads that each load a row of their own would not coalesce.
  if (poolsRow && candidate.lanes == 1 && tryCopyingPlanes(staged)) {
    candidate = staged;
    return true;
  }
  int64_t tileBytes =
      staged.tile[candidate.innermost] * candidate.getTapBytes();
  staged.box[candidate.innermost] =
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
  candidate = staged;
  return true;
}
