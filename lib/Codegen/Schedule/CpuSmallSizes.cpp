//===- CpuSmallSizes.cpp - CPU schedules for short rows and windows -------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

#include "../Builders/Permute.h"

#include "pooling/Support/ShortRowMark.h"

using namespace mlir;
using namespace mlir::pooling;

/// A task takes this many small planes, which stay in the L1 or L2 cache while
/// it goes through all of them for each tile.
constexpr int64_t kPlanesPerTask = 64;
/// A masked vector costs less the fewer cache lines it touches.
constexpr int64_t kMaxShortLanes = 8;
/// Up to this many taps along a row are picked from it one by one.
constexpr int64_t kMaxNearTaps = 8;
/// This many vectors of outputs share the work of placing their windows. Loops
/// over taps come in more versions, so they get fewer.
constexpr int64_t kNearOutputs = 4, kNearLoopedOutputs = 2;

bool pooling::tryShortRows(Candidate &candidate, int64_t lanes) {
  const Pool &pool = *candidate.pool;
  auto outputs = pool.reduction->getAttrOfType<IntegerAttr>(kShortRowAttrName);
  if (!outputs || pool.hasTables || candidate.innermost == 0 ||
      !pool.dims[candidate.innermost].isPooled())
    return false;
  candidate.reason = "the planes are small, so a short vector takes a row, and "
                     "many planes share its masks";
  candidate.tile[candidate.innermost] = candidate.lanes = llvm::bit_ceil(
      outputs.getValue().getLimitedValue(std::min(lanes, kMaxShortLanes)));
  candidate.unrollUpTo(kMaxSequentialTaps, kMaxSequentialTaps);
  unsigned rows = candidate.innermost - 1;
  if (pool.dims[rows].isPooled() && pool.combiner && !candidate.hasTapLoops())
    candidate.tile[rows] = candidate.getOverlap() > kMinOverlap ? 4 : 2;

  candidate.task.assign(pool.dims.size(), 0);
  int64_t planes = kPlanesPerTask;
  for (unsigned dim : llvm::reverse(llvm::seq(candidate.innermost)))
    if (!pool.dims[dim].isPooled() && !pool.dims[dim].window.outputSize.is(1))
      candidate.task[dim] = std::exchange(planes, 1);
  return true;
}

bool pooling::tryNearWindows(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  const PoolDim &row = pool.dims[candidate.innermost];
  if (!row.start || row.inverse ||
      pool.hasConstantTables(candidate.innermost) ||
      row.window.kernel.getConstant().value_or(INT64_MAX) > kMaxNearTaps)
    return false;
  // Few CPUs can permute bytes.
  int64_t lanes = std::min(candidate.lanes,
                           candidate.target.getVectorBits() /
                               (candidate.target.hasMaskedLoads(16) ? 16 : 32));
  if (!canPermute(candidate.target, lanes, /*bits=*/8))
    return false;
  candidate.reason = "the windows of a vector lie close together, so it loads "
                     "a piece of each row, and permutes that into taps";
  candidate.tile[candidate.innermost] = candidate.lanes = lanes;
  candidate.unrollUpTo(kMaxSequentialTaps, kMaxNearTaps);
  if (!pool.combiner)
    return true;
  for (unsigned dim : llvm::reverse(llvm::seq(candidate.innermost))) {
    // Rows that have a loop over their taps cannot share it.
    bool canShare = pool.dims[dim].isPooled() ? !candidate.hasTapLoops()
                                              : !candidate.tablesVaryAlong(dim);
    if (canShare && candidate.getNumTiles(dim) > 1) {
      candidate.setEvenTile(dim, candidate.hasTapLoops() ? kNearLoopedOutputs
                                                         : kNearOutputs);
      break;
    }
  }
  return true;
}
