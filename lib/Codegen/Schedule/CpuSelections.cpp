//===- CpuSelections.cpp - CPU schedules for an argmax --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Windows above each other share the winners of their rows, and windows beside
// each other share only loads. So a tile is a column of outputs.
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

#include "../Match/Selection.h"

using namespace mlir;
using namespace mlir::pooling;

/// The comparisons in a tile, which keep the time to compile it under a second.
constexpr double kMaxSteps = 100;
/// The rows of the input by which a tile advances. Dynamic sizes may be small,
/// and a tile of several planes keeps more winners in registers.
constexpr int64_t kRows = 8, kFewRows = 4, kPlanes = 2;

/// Follows `SharedWinners`.
static double countSteps(const Candidate &candidate) {
  double steps = 0, outputs = 1;
  for (unsigned dim :
       llvm::reverse(llvm::seq(candidate.pool->getLastPooledDim() + 1))) {
    const WindowAxis &window = candidate.getWindow(dim);
    int64_t size = dim == candidate.innermost ? 1 : candidate.tile[dim];
    int64_t taps = estimateSize(window.kernel);
    outputs *= static_cast<double>(size);
    steps = steps * static_cast<double>((size - 1) * window.stride + taps) +
            outputs * static_cast<double>(taps - 1);
  }
  return steps;
}

bool pooling::trySelections(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  SmallVector<unsigned> sharingDims = llvm::filter_to_vector(
      llvm::seq(pool.getLastPooledDim()), [&](unsigned dim) {
        const WindowAxis &window = candidate.getWindow(dim);
        return !pool.dims[dim].isWhole && window.dilation == 1 &&
               estimateSize(window.kernel) > window.stride;
      });
  if (sharingDims.empty() || candidate.getRow().pixelSize > 1 ||
      !Selection::match(pool))
    return false;
  Candidate tiled = candidate;
  tiled.unrollUpTo(kMaxSeparableTaps, kMaxTapsPerDim);
  if (tiled.hasTapLoops())
    return false;

  unsigned dim = sharingDims.pop_back_val();
  for (unsigned outer : sharingDims)
    tiled.setEvenTile(outer, kPlanes / candidate.getWindow(outer).stride);
  const WindowAxis &window = candidate.getWindow(dim);
  int64_t rows =
      window.outputSize.getConstant() && sharingDims.empty() ? kRows : kFewRows;
  for (int64_t size = std::max<int64_t>(rows / window.stride, 1); size > 0;
       size /= 2) {
    tiled.setEvenTile(dim, size);
    if (countSteps(tiled) > kMaxSteps)
      continue;
    tiled.reason = "windows above each other share the winners of their rows";
    candidate = tiled;
    return true;
  }
  return false;
}
