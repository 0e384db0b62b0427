//===- Draft.cpp - A schedule while it is being chosen --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Draft.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;

constexpr int64_t kTypicalSize = 64;
/// The search is exhaustive, so it takes only this many inner dimensions.
constexpr size_t kMaxSearchedDims = 3;
constexpr int64_t kMaxSearchedSize = 16;

int64_t pooling::estimate(const Index &size) {
  return std::max<int64_t>(size.getConstant().value_or(kTypicalSize), 1);
}

ScheduleAttr Draft::getAttr(Processor processor) const {
  return ScheduleAttr::get(pool.reduction->getContext(), processor, tile, lanes,
                           laneUse, unroll, task, defersNaN, block, split,
                           splitStride);
}

int64_t Draft::getNumTiles(unsigned dim) const {
  return llvm::divideCeilSigned(estimate(getWindow(dim).outputSize), tile[dim]);
}

double Draft::countTiles() const {
  double count = 1;
  for (unsigned dim = 0; dim < tile.size(); ++dim)
    count *= getNumTiles(dim);
  return count;
}

double Draft::countTaps() const {
  double count = 1;
  for (const PoolDim &dim : pool.dims)
    count *= estimate(dim.window.kernel);
  return count;
}

bool Draft::hasTapLoops() const {
  return !llvm::all_of(llvm::seq<unsigned>(tile.size()), [&](unsigned dim) {
    return isUnrolled(pool, unroll, dim);
  });
}

bool Draft::tablesVaryAlong(unsigned dim) const {
  return llvm::any_of(llvm::seq<unsigned>(tile.size()), [&](unsigned table) {
    return pool.tableVariesAlong(table, dim);
  });
}

void Draft::unrollUpTo(int64_t maxTaps, int64_t maxTapsPerDim) {
  unroll = 0;
  for (const PoolDim &dim : llvm::reverse(pool.dims)) {
    if (!dim.isPooled())
      continue;
    std::optional<int64_t> taps = dim.window.kernel.getConstant();
    if (!taps || *taps > std::min(maxTaps, maxTapsPerDim))
      return;
    maxTaps /= *taps;
    ++unroll;
  }
}

namespace {
/// The work along one line of a tile.
struct LineWork {
  double inputs, folds, outputs;
};
} // namespace

/// Follows `SlidingTaps`: windows in a group share a pivot.
static LineWork estimateLine(const WindowAxis &window, int64_t outputs) {
  auto taps = static_cast<double>(estimate(window.kernel));
  auto count = static_cast<double>(outputs);
  auto stride = static_cast<double>(window.stride);
  if (window.dilation != 1 || stride >= taps)
    return {count * taps, count * (taps - 1), count};
  double groups = std::ceil(count / std::floor((taps - 1) / stride));
  double inputs =
      std::min<double>((count - 1) * stride + taps,
                       std::max<double>(estimate(window.inputSize), taps));
  return {inputs, groups * (taps - 1) + (count - groups) * (stride + 1), count};
}

/// Follows `Row`: whole chunks are fetched, and each fold comes with a shuffle.
static LineWork estimateRow(const WindowAxis &window, int64_t outputs,
                            int64_t lanes) {
  auto taps = static_cast<double>(estimate(window.kernel));
  double vectors = static_cast<double>(outputs) / lanes;
  double halo = 0;
  if (outputs < estimate(window.outputSize))
    halo = std::ceil(
        std::max<double>(estimate(window.extent()) - window.stride, 0) / lanes);
  double inputs =
      vectors * std::min<double>(window.stride, lanes * taps) + halo;
  double folds = vectors * (taps - 1);
  if (window.stride == 1 && window.dilation == 1)
    folds = std::min(folds, (vectors + halo) * std::ceil(std::log2(taps)));
  return {inputs, 2 * folds, vectors};
}

TileWork Draft::estimateWork() const {
  bool hasRow = lanes > 1 && laneUse == LaneUse::Outputs;
  SmallVector<unsigned> order =
      llvm::to_vector(llvm::seq<unsigned>(tile.size()));
  llvm::sort(order, [&](unsigned lhs, unsigned rhs) {
    return std::tuple(hasRow && lhs == innermost, tile[lhs], lhs) <
           std::tuple(hasRow && rhs == innermost, tile[rhs], rhs);
  });

  // Folds along one dimension are repeated for the outputs of those before it
  // and the inputs of those after it.
  TileWork work;
  double iterations = 1;
  for (unsigned dim : order) {
    WindowAxis window = getWindow(dim);
    if (!isUnrolled(pool, unroll, dim))
      iterations *= estimate(std::exchange(window.kernel, 1));
    LineWork line = hasRow && dim == innermost
                        ? estimateRow(window, tile[dim], lanes)
                        : estimateLine(window, tile[dim]);
    work.folds = work.folds * line.inputs + work.outputs * line.folds;
    work.loads *= line.inputs;
    work.outputs *= line.outputs;
    work.overrun *= static_cast<double>(getNumTiles(dim)) * tile[dim] /
                    estimate(window.outputSize);
  }
  if (!pool.combiner)
    work.folds = work.outputs * countTaps() / iterations;
  else if (iterations > 1)
    work.folds += work.outputs;
  work.unrolledLoads = work.loads;
  work.loads *= iterations;
  work.folds *= iterations;
  return work;
}

void Draft::searchTile(function_ref<double(const TileWork &)> getCost) {
  SmallVector<unsigned> dims;
  for (auto [index, dim] : llvm::enumerate(pool.dims))
    if (dim.isPooled() && !dim.start && isUnrolled(pool, unroll, index))
      dims.push_back(index);

  SmallVector<int64_t> best = tile;
  double leastCost = getCost(estimateWork());
  auto search = [&](auto &self, ArrayRef<unsigned> open) -> void {
    if (open.empty()) {
      if (double cost = getCost(estimateWork()); cost < leastCost) {
        leastCost = cost;
        best = tile;
      }
      return;
    }
    unsigned dim = open.front();
    int64_t step = dim == innermost ? lanes : 1;
    int64_t steps =
        llvm::divideCeilSigned(estimate(getWindow(dim).outputSize), step);
    for (int64_t count = 1; count <= std::min(steps, kMaxSearchedSize);
         ++count) {
      tile[dim] = count * step;
      self(self, open.drop_front());
    }
  };
  search(search, ArrayRef(dims).take_back(kMaxSearchedDims));
  tile = best;
}
