//===- CpuCost.cpp - Estimate the time of a tile on a CPU -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"
#include "TileWork.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include "pooling/Codegen/Support/ExpandMath.h"

#include <map>

using namespace mlir;
using namespace mlir::pooling;

/// For each vector register, the operations in a tile at which its size, by
/// spilling and missing the decoded-instruction cache, doubles its cost.
constexpr double kLargeTilePerRegister = 93.75;
/// Up to this size, only the time to compile it counts against a tile.
constexpr double kSmallTile = 200;
/// Bounds the time to compile a pool to about half a second.
constexpr double kMaxCodeSize = 3000;
/// The cost of going from one tile to the next, in vector operations.
constexpr double kTileOverhead = 4;
/// The cost of moving a vector of a tensor that is larger than the L2 cache.
constexpr double kStreamCost = 3.5;
/// The cost of a conflict miss in the L1 cache.
constexpr double kConflictCost = 5;
constexpr double kCoresPerLastCache = 8;

Value pooling::skipSlices(Value tensor) {
  while (auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>())
    tensor = skipCasts(slice.getSource());
  return tensor;
}

static double estimateInputBytes(const Candidate &candidate) {
  auto bytes = static_cast<double>(candidate.getTapBytes());
  if (Value whole = skipSlices(candidate.pool->source);
      whole != candidate.pool->source) {
    for (int64_t size : cast<ShapedType>(whole.getType()).getShape())
      bytes *= static_cast<double>(estimateSize(size));
    return bytes;
  }
  for (const PoolDim &dim : candidate.pool->dims)
    bytes *= static_cast<double>(estimateSize(
        dim.inverse ? dim.window.outputSize : dim.window.inputSize));
  // A gradient's result pushes its source out of the cache, as do any indices.
  return candidate.pool->isSlidingGradient() ? 2 * bytes : bytes;
}

bool pooling::isCached(const Candidate &candidate) {
  return estimateInputBytes(candidate) <=
         static_cast<double>(candidate.target.getL2Bytes());
}

bool pooling::fitsLastCache(const Candidate &candidate) {
  return estimateInputBytes(candidate) <=
         static_cast<double>(candidate.target.getLlcBytes());
}

bool pooling::fitsOwnShareOfLastCache(const Candidate &candidate) {
  return estimateInputBytes(candidate) * kCoresPerLastCache <=
         static_cast<double>(candidate.target.getLlcBytes());
}

/// Returns how much a tile is slowed by reading memory out of order. Only small
/// windows can afford to care.
static double estimateScatter(const Candidate &candidate,
                              const TileWork &work) {
  if (isCached(candidate) || candidate.countTaps() > kMaxSequentialTaps)
    return 1;
  // Prefetchers follow a few rows, and only if each is read from end to end.
  unsigned last = candidate.pool->getLastPooledDim();
  if (last == candidate.innermost)
    return 1 + work.rows * (fitsLastCache(candidate) ? 0.008 : 0.02);
  return 1 + 0.02 * work.rows * static_cast<double>(candidate.tile[last]);
}

/// Returns the most pixels of a tile's input, or of its results, that fall into
/// one set of the L1 cache.
static int64_t countPixelsInOneSet(const Candidate &candidate, bool ofResults) {
  int64_t wayBytes =
      candidate.target.getL1Bytes() / candidate.target.getL1Ways();
  std::map<int64_t, int64_t> pixelsAt{{0, 1}};
  int64_t stride = candidate.getTapBytes();
  for (unsigned dim : llvm::reverse(llvm::seq(candidate.innermost + 1))) {
    const WindowAxis &window = candidate.getWindow(dim);
    int64_t count = dim == candidate.innermost ? 1 : candidate.tile[dim];
    if (!ofResults && isUnrolled(*candidate.pool, candidate.unroll, dim)) {
      int64_t taps = estimateSize(window.kernel);
      count = std::min((count - 1) * std::min(window.stride, taps) + taps,
                       estimateSize(window.inputSize));
    }
    for (auto [offset, pixels] : std::exchange(pixelsAt, {}))
      for (int64_t step : llvm::seq(count))
        pixelsAt[(offset + step * stride) % wayBytes] += pixels;
    int64_t size =
        estimateSize(ofResults ? window.outputSize : window.inputSize);
    stride = stride * (size % wayBytes) % wayBytes;
  }
  return *llvm::max_element(llvm::make_second_range(pixelsAt));
}

/// Returns the share of a tile's accesses that miss the L1 cache because its
/// pixels evict each other, as they do when their channels are a power of two.
static double estimateConflicts(const Candidate &candidate) {
  if (candidate.pool->dims[candidate.innermost].isPooled() ||
      candidate.getNumTiles(candidate.innermost) == 1)
    return 0;
  auto lines = static_cast<double>(countPixelsInOneSet(candidate, false) +
                                   countPixelsInOneSet(candidate, true));
  return std::clamp(
      lines / static_cast<double>(candidate.target.getL1Ways()) - 1, 0.0, 1.0);
}

static bool hasPartialTile(const Candidate &candidate, unsigned dim) {
  return candidate.getWindow(dim).outputSize.getConstant().value_or(1) %
             candidate.tile[dim] !=
         0;
}

/// Returns how often the code of a tile is repeated, for borders and tails.
static double countVersions(const Candidate &candidate) {
  bool hasBorder = false;
  for (auto [index, dim] : llvm::enumerate(candidate.pool->dims))
    hasBorder |= index != candidate.innermost &&
                 (hasPartialTile(candidate, index) ||
                  (candidate.getNumTiles(index) > 2 &&
                   !(dim.window.low.is(0) && dim.window.high.is(0))));
  const PoolDim &row = candidate.pool->dims[candidate.innermost];
  std::optional<int64_t> outputs = row.window.outputSize.getConstant();
  double pieces = 1;
  if (!outputs)
    pieces = 2;
  else if (row.isPooled() && candidate.getNumTiles(candidate.innermost) > 2)
    pieces = 3;
  else if (hasPartialTile(candidate, candidate.innermost) && !row.isPooled())
    pieces = 2;
  return hasBorder ? 2 * pieces : pieces;
}

/// A dynamic size may be small, and what is left after whole tiles is slow.
static bool isTooLongForDynamicSizes(const Candidate &candidate) {
  bool isLine = llvm::count_if(candidate.pool->dims,
                               std::mem_fn(&PoolDim::isPooled)) == 1;
  return llvm::any_of(llvm::enumerate(candidate.tile), [&](auto size) {
    int64_t most = size.index() == candidate.innermost
                       ? 2 * candidate.lanes
                       : std::max<int64_t>(
                             5 / candidate.getWindow(size.index()).stride, 1);
    return !candidate.getWindow(size.index()).outputSize.getConstant() &&
           size.value() > (isLine ? 4 * most : most);
  });
}

double pooling::countMathOps(const Pool &pool) {
  int64_t count = 0;
  for (linalg::GenericOp op : {pool.prologue, pool.reduction})
    if (op)
      for (Operation &inner : *op.getBody())
        count += estimateExpandedSize(&inner);
  return static_cast<double>(count);
}

double pooling::estimateCpuTime(const Candidate &candidate) {
  if (isTooLongForDynamicSizes(candidate))
    return HUGE_VAL;
  TileWork work(candidate);
  // Loads come two to an operation, unless each has to be converted.
  const Combiner &combiner = *candidate.pool->combiner;
  double loadCost = 0.5 + work.guardedShare;
  if (candidate.defersNaN)
    loadCost += 0.5;
  if (usesIntegerKeys(*candidate.pool, candidate.target))
    loadCost += 2;
  else if (skipSignCasts(combiner.term) != candidate.pool->tap)
    loadCost += 1;
  double mathOps = countMathOps(*candidate.pool);
  double compute = (work.loads * (loadCost + mathOps) + work.combines +
                    work.outputs + kTileOverhead) /
                   work.outputs * work.overrun;

  // Computing and moving memory overlap, though not fully.
  double memory =
      work.streamed / work.outputs * (isCached(candidate) ? 1 : kStreamCost);
  double size = work.unrolledLoads * (1 + mathOps + work.combines / work.loads);
  if ((size + work.unrolledLoads * 2 * loadCost) * countVersions(candidate) >
      kMaxCodeSize)
    return HUGE_VAL;
  compute += estimateConflicts(candidate) * kConflictCost *
             (work.loads + work.outputs) / work.outputs;
  double largeTile = kLargeTilePerRegister *
                     static_cast<double>(candidate.target.getRegisters());
  return (std::max(compute, memory) + std::min(compute, memory) / 4) *
         (1 + std::max(size - kSmallTile, size / 8) / largeTile) *
         estimateScatter(candidate, work);
}
