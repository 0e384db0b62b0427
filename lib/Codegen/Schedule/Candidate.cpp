//===- Candidate.cpp - A schedule while it is being chosen ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Candidate.h"

#include "llvm/Support/DebugLog.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InterleavedRange.h"

#include <cmath>
#include <numeric>

#define DEBUG_TYPE "pooling-choose-schedule"

using namespace mlir;
using namespace mlir::pooling;

constexpr int64_t kTypicalSize = 64;
/// The search is exhaustive, so it takes only this many inner dimensions.
constexpr size_t kMaxSearchedDims = 3;
constexpr int64_t kMaxSearchedSize = 24;
constexpr size_t kNumRivalTiles = 3;

int64_t pooling::estimateSize(const Index &size) {
  return std::max<int64_t>(size.getConstant().value_or(kTypicalSize), 1);
}

Candidate::Candidate(const Pool &pool, TargetAttr target, ScheduleAttr schedule)
    : pool(&pool), target(target), innermost(pool.getInnermostDim()),
      tile(schedule.getTile()), task(schedule.getTask()),
      box(schedule.getBox()), lanes(schedule.getLanes()),
      unroll(schedule.getUnroll()), prefetch(schedule.getPrefetch()),
      block(schedule.getBlock()), split(schedule.getSplit()),
      splitStride(schedule.getSplitStride()), laneUse(schedule.getLanesOver()),
      defersNaN(schedule.getDeferNan()), copiesPlanes(schedule.getCopyPlanes()),
      hasTwoSweeps(schedule.getTwoPasses()) {}

ScheduleAttr Candidate::getCheckedAttr() const {
  Operation *op = pool->reduction;
  return ScheduleAttr::getChecked(
      [&] { return op->emitError(); }, op->getContext(),
      target.isGpu() ? Processor::Cuda : Processor::Cpu, ArrayRef(tile), lanes,
      laneUse, unroll, ArrayRef(task), prefetch, defersNaN, block, split,
      splitStride, ArrayRef(box), copiesPlanes, hasTwoSweeps);
}

ScheduleAttr Candidate::getAttr() const {
  return ScheduleAttr::get(pool->reduction->getContext(),
                           target.isGpu() ? Processor::Cuda : Processor::Cpu,
                           tile, lanes, laneUse, unroll, task, prefetch,
                           defersNaN, block, split, splitStride, box,
                           copiesPlanes, hasTwoSweeps);
}

int64_t Candidate::getNumTiles(unsigned dim) const {
  return llvm::divideCeilSigned(estimateSize(getWindow(dim).outputSize),
                                tile[dim]);
}

int64_t Candidate::getTapBytes() const {
  return getBitWidth(pool->getStoredType()) / 8;
}

double Candidate::countTiles() const {
  double count = 1;
  for (unsigned dim = 0; dim < tile.size(); ++dim)
    count *= getNumTiles(dim);
  return count;
}

double Candidate::countTaps() const {
  double count = 1;
  for (const PoolDim &dim : pool->dims)
    count *= estimateSize(dim.window.kernel);
  return count;
}

double Candidate::getOverlap() const {
  double overlap = 1;
  for (const PoolDim &dim : pool->dims)
    if (!dim.isWhole && !dim.window.outputSize.is(1))
      overlap *= static_cast<double>(estimateSize(dim.window.kernel)) /
                 static_cast<double>(dim.window.stride);
  return overlap;
}

bool Candidate::hasTapLoops() const {
  return !llvm::all_of(llvm::seq<unsigned>(tile.size()), [&](unsigned dim) {
    return isUnrolled(*pool, unroll, dim);
  });
}

bool Candidate::tablesVaryAlong(unsigned dim) const {
  return llvm::any_of(llvm::seq<unsigned>(tile.size()), [&](unsigned table) {
    return pool->tableVariesAlong(table, dim);
  });
}

void Candidate::unrollUpTo(int64_t maxTaps, int64_t maxTapsPerDim) {
  unroll = 0;
  for (const PoolDim &dim : llvm::reverse(pool->dims)) {
    if (!dim.isPooled())
      continue;
    std::optional<int64_t> taps = dim.window.kernel.getConstant();
    if (!taps || *taps > std::min(maxTaps, maxTapsPerDim))
      return;
    maxTaps /= *taps;
    ++unroll;
  }
}

void Candidate::setEvenTile(unsigned dim, int64_t size) {
  RowLayout row = getRow();
  int64_t step = dim == row.dim ? lanes / std::gcd(lanes, row.pixelSize) : 1;
  // Pixels that end with a vector only rarely are not worth waiting for.
  if (row.pixelSize > 1 && step > size)
    step = llvm::divideCeilSigned(lanes, row.pixelSize);
  int64_t count =
      std::clamp<int64_t>(size / step, 1, kMaxScheduleFactor / step);
  if (std::optional<int64_t> outputs = getWindow(dim).outputSize.getConstant();
      outputs > 0) {
    int64_t steps = llvm::divideCeilSigned(*outputs, step);
    count = llvm::divideCeilSigned(steps, llvm::divideCeilSigned(steps, count));
  }
  tile[dim] = count * step;
}

SmallVector<unsigned> Candidate::getReductionOrder() const {
  bool hasRow = lanes > 1 && laneUse == LaneUse::Outputs;
  return orderReductions(tile,
                         hasRow ? std::optional(innermost) : std::nullopt);
}

void Candidate::searchTile(ArrayRef<unsigned> dims,
                           function_ref<double()> getCost) {
  // Of equal tiles, the first that was tried wins.
  using Entry = std::pair<double, SmallVector<int64_t>>;
  Entry start{getCost(), tile};
  SmallVector<Entry, 0> ranking{start};
  int64_t numTried = 0;
  auto search = [&](auto &self, ArrayRef<unsigned> open) -> void {
    if (open.empty()) {
      double cost = getCost();
      ++numTried;
      LDBG() << "tile " << llvm::interleaved_array(tile) << " costs " << cost;
      if (Entry own{cost, tile}; std::isfinite(cost) && own != start)
        ranking.insert(llvm::upper_bound(ranking, own, llvm::less_first()),
                       own);
      return;
    }
    unsigned dim = open.front();
    int64_t step = dim == innermost ? lanes : 1;
    int64_t steps =
        llvm::divideCeilSigned(estimateSize(getWindow(dim).outputSize), step);
    for (int64_t count = 1; count <= std::min({steps, kMaxSearchedSize,
                                               kMaxScheduleFactor / step});
         ++count) {
      // A smaller tile that needs no more of them leaves less of the last idle.
      int64_t numTiles = llvm::divideCeilSigned(steps, count);
      if (llvm::divideCeilSigned(steps, numTiles) < count)
        continue;
      tile[dim] = count * step;
      self(self, open.drop_front());
    }
  };
  search(search, dims.take_back(kMaxSearchedDims));
  ranking.truncate(std::min(ranking.size(), 1 + kNumRivalTiles));
  tile = ranking.front().second;
  rivalTiles = llvm::to_vector<0>(
      llvm::make_second_range(ArrayRef(ranking).drop_front()));
  if (ranking.size() > 1 && std::isfinite(ranking[1].first))
    reason = llvm::formatv(
        "of {0} register tiles, {1} has the least estimated "
        "cost, {2:F2}; next is {3} at {4:F2}",
        numTried, llvm::interleaved_array(tile).str(), ranking[0].first,
        llvm::interleaved_array(rivalTiles[0]).str(), ranking[1].first);
}
