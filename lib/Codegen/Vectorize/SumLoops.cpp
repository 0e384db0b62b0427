//===- SumLoops.cpp - Float sums whose error has a bound ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "SumLoops.h"

#include "pooling/Support/HalfPools.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::pooling;

/// The specification's bound of 2e-6 is 33 roundings in f32. This leaves some
/// for pairwise steps, compensated loops and the division.
constexpr int64_t kMaxAdditions = 24;

static int64_t getBudget(const ScheduledPool &scheduled) {
  return kMaxAdditions / (scheduled.schedule.getTwoPasses() ? 2 : 1) /
         (scheduled.pool.reduction->hasAttr(kHalfPoolAttrName) ? 2 : 1);
}

int64_t pooling::getSumChainLength(const ScheduledPool &scheduled) {
  int64_t numAxes =
      llvm::count_if(scheduled.windows, [](const WindowAxis &window) {
        return !window.kernel.is(1);
      });
  return std::max<int64_t>(getBudget(scheduled) / std::max<int64_t>(numAxes, 1),
                           1) +
         1;
}

/// Strip-mines a loop of `trips` so that it adds at most `share` times to any
/// sum, and takes what it needs from `budget`.
static SumBlocks cutLoop(std::optional<int64_t> trips, int64_t share,
                         int64_t &budget) {
  for (int64_t numBlocks = 1; trips && numBlocks <= share + 1; ++numBlocks) {
    int64_t size = llvm::divideCeilSigned(*trips, numBlocks);
    if (int64_t additions = size - 1 + numBlocks - 1; additions <= share) {
      budget -= additions;
      return numBlocks == 1 ? SumBlocks() : SumBlocks{{size}};
    }
  }
  // The inner block is the longer, since it pays for the loops around it.
  int64_t left = std::exchange(budget, 0);
  if (left < 6)
    return {left > 0 ? SmallVector<int64_t, 2>{left + 1}
                     : SmallVector<int64_t, 2>(),
            true};
  return {{left / 3, left - left / 3}, true};
}

SumPlan::SumPlan(const ScheduledPool &scheduled,
                 std::optional<int64_t> numTaps) {
  const Pool &pool = scheduled.pool;
  int64_t round =
      scheduled.schedule.getTapLanes() * scheduled.schedule.getSplit();
  int64_t budget = getBudget(scheduled) - llvm::Log2_64(round);
  SmallVector<std::pair<unsigned, Index>> loops;
  for (auto [dim, window] : llvm::enumerate(scheduled.windows)) {
    Index taps = numTaps ? *numTaps : window.kernel;
    if (scheduled.isUnrolled(dim))
      budget -=
          std::min(window.kernel.getStatic(), getSumChainLength(scheduled)) - 1;
    else
      loops.emplace_back(
          dim, dim == pool.getLastPooledDim() ? ceilDiv(taps, round) : taps);
  }
  budget = std::max<int64_t>(budget, 2);

  Index product = 1, additions = 0;
  bool isStatic = true;
  for (const Index &trips : llvm::make_second_range(loops)) {
    isStatic &= trips.getConstant().has_value();
    product = product * trips.getStatic();
    additions = additions + trips - 1;
  }
  if (product.getConstant().value_or(INT64_MAX) <= budget + 1)
    return;
  blocks.resize(pool.dims.size());
  if (!isStatic) {
    isShort = buildIsLess(scheduled.b, additions, budget + 1);
    shortBlocks = blocks;
  }
  for (const auto &[dim, trips] : llvm::reverse(loops)) {
    bool isOutermost = dim == loops.front().first;
    blocks[dim] = cutLoop(trips.getConstant(),
                          isOutermost ? budget : budget * 2 / 3, budget);
  }
}

/// Adds `term` to `sum`, less the `excess` that rounding has added so far.
static void addCompensated(ImplicitLocOpBuilder &b, Value term, Value &sum,
                           Value &excess) {
  Value corrected = arith::SubFOp::create(b, term, excess);
  Value next = arith::AddFOp::create(b, sum, corrected);
  excess =
      arith::SubFOp::create(b, arith::SubFOp::create(b, next, sum), corrected);
  sum = next;
  // An infinite sum has no finite excess, and must not turn into NaN.
  Type type = sum.getType();
  const llvm::fltSemantics &semantics =
      cast<FloatType>(getElementTypeOrSelf(type)).getFloatSemantics();
  Value magnitude = math::AbsFOp::create(b, excess);
  Value isFinite = arith::CmpFOp::create(
      b, arith::CmpFPredicate::OLT, magnitude,
      createScalarOrSplatConstant(b, b.getLoc(), type,
                                  APFloat::getInf(semantics)));
  excess = arith::SelectOp::create(
      b, isFinite, excess, arith::ConstantOp::create(b, b.getZeroAttr(type)));
}

SmallVector<Value> SumLoopBuilder::build(const SumBlocks &blocks,
                                         ArrayRef<Index> begins,
                                         ArrayRef<Index> ends,
                                         ArrayRef<Value> sums) const {
  int64_t span = step * computeProduct(ArrayRef<int64_t>(blocks.trips));
  auto addBlock = [&](const Index &first, ArrayRef<Value> before) {
    if (blocks.trips.empty())
      return body(first, before);
    SmallVector<Index> blockEnds(ends);
    blockEnds.push_back(first + span);
    return build({{blocks.trips.begin() + 1, blocks.trips.end()}}, first,
                 blockEnds, before);
  };
  auto addCompensatedBlock = [&](const Index &first, ArrayRef<Value> carried) {
    SmallVector<Value> next(carried);
    for (auto [index, term] :
         llvm::enumerate(addBlock(first, SmallVector<Value>(numSums))))
      if (term)
        addCompensated(b, term, next[index], next[numSums + index]);
    return next;
  };

  SmallVector<Value> zeros(numSums * (blocks.compensates ? 2 : 1),
                           reducer.materialize({}, lanes));
  SmallVector<Value> own = buildLoop(
      b, begins, ends, span, zeros,
      blocks.compensates ? LoopBody(addCompensatedBlock) : LoopBody(addBlock));
  own.truncate(numSums);
  for (auto [sum, before] : llvm::zip_equal(own, sums))
    sum = reducer.combine(before, sum);
  return own;
}
