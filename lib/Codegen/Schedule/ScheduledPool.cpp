//===- ScheduledPool.cpp - What the tiles of a pool share -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ScheduledPool.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;

static SmallVector<WindowAxis, 0> buildWindows(ImplicitLocOpBuilder &b,
                                               const Pool &pool) {
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPoint(pool.reduction);
  SmallVector<Range, 4> loops =
      cast<linalg::LinalgOp>(*pool.reduction).createLoopRanges(b, b.getLoc());
  auto resolve = [&](Index &index, OpFoldResult value) {
    if (!index.getConstant())
      index = Index(b, value);
  };

  SmallVector<WindowAxis, 0> windows;
  Index merged = 1;
  for (auto [dim, size] : llvm::zip_equal(
           pool.dims, tensor::getMixedSizes(b, b.getLoc(), pool.source))) {
    WindowAxis &window = windows.emplace_back(dim.window);
    merged = merged * Index(b, size);
    if (dim.isMergedIntoNext)
      continue;
    resolve(window.inputSize, std::exchange(merged, 1).getFoldResult(b));
    if (dim.isWhole) {
      window = WindowAxis::global(window.inputSize);
      continue;
    }
    if (dim.inverse && dim.inverse->count)
      window.inputSize = {b,
                          affine::makeComposedFoldedAffineApply(
                              b, b.getLoc(), dim.inverse->count,
                              getAsOpFoldResult(dim.inverse->countOperands))};
    resolve(window.low, dim.low);
    if (dim.outputLoop)
      resolve(window.outputSize, loops[*dim.outputLoop].size);
    if (dim.tapLoop)
      resolve(window.kernel, loops[*dim.tapLoop].size);
  }
  return windows;
}

ScheduledPool::ScheduledPool(ImplicitLocOpBuilder &b, const Pool &pool,
                             ScheduleAttr schedule, TargetAttr target,
                             RowLayout row)
    : b(b), pool(pool), schedule(schedule), target(target), row(row),
      longDim(findLongDim(pool, schedule, target)),
      windows(buildWindows(b, pool)) {}

bool ScheduledPool::isUnrolled(unsigned dim) const {
  return dim == longDim || pooling::isUnrolled(pool, schedule.getUnroll(), dim);
}

int64_t ScheduledPool::getPeriod(unsigned dim) const {
  const std::optional<InverseWindows> &inverse = pool.dims[dim].inverse;
  if (!inverse || !isUnrolled(dim) || schedule.getOutputLanes() == 1 ||
      schedule.getTile()[dim] % inverse->windows.stride != 0)
    return 0;
  return inverse->windows.stride;
}

IndexRange ScheduledPool::getInterior(unsigned dim) const {
  const WindowAxis &window = windows[dim];
  if (getPeriod(dim) != 0) {
    WindowAxis forward = pool.dims[dim].inverse->windows;
    forward.inputSize = window.outputSize;
    forward.outputSize = window.inputSize;
    return forward.spannedInside();
  }
  if (pool.hasTables || (window.low.is(0) && window.high.is(0)))
    return {0, window.outputSize};
  return window.interior();
}

IndexRange ScheduledPool::getReach(unsigned dim, const Index &first,
                                   int64_t count) const {
  if (const std::optional<InverseWindows> &inverse = pool.dims[dim].inverse)
    return {inverse->windows.windowsSpanning(first).begin,
            inverse->windows.windowsSpanning(first + count - 1).end};
  const WindowAxis &window = windows[dim];
  return {window.start(first), window.start(first) + window.span(count)};
}
