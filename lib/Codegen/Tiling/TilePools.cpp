//===- TilePools.cpp - Cut scheduled pools into tiles ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "../Builders/Mask.h"
#include "Buffers.h"
#include "GuardTables.h"
#include "Nests.h"

#include "pooling/Codegen/Support/LocalCleanUp.h"
#include "pooling/Codegen/Support/SizeAssertions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_TILEPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Guards move a tap onto the edge of the data, so there has to be one.
static void assertGuardsHaveData(const ScheduledPool &whole) {
  for (auto [dim, window] : llvm::enumerate(whole.windows)) {
    const PoolDim &known = whole.pool.dims[dim];
    if (!known.inverse && !(whole.pool.padValue && known.isPooled()))
      continue;
    if (Value hasData = buildIsLess(whole.b, 0, window.inputSize))
      cf::AssertOp::create(
          whole.b, hasData,
          ("pooled dimension " + Twine(dim) + " is empty").str());
  }
}

static FailureOr<Pool> matchScheduled(linalg::GenericOp reduction) {
  llvm::Expected<Pool> pool = Pool::match(reduction);
  if (!pool)
    return reduction.emitError("has a schedule, but is no pool: ")
           << toString(pool.takeError());
  return std::move(*pool);
}

/// Leaves nothing but its results between the pool and other ops.
static LogicalResult isolate(linalg::GenericOp reduction) {
  FailureOr<Pool> pool = matchScheduled(reduction);
  if (failed(pool))
    return failure();
  SmallVector<Operation *> ops = pool->getAllOps();
  // A nest looks through casts, but trusts the sizes that they promise.
  for (Operation *op : ops)
    if (isa<tensor::CastOp>(op))
      assertSizes(op);
  guardTables(*pool);
  llvm::erase_if(ops, llvm::IsaPred<tensor::CastOp>);
  resolveResultSizes(ops);
  return success();
}

/// Adds to `replaced` the ops that must go once all pools are tiled, and to
/// `unread` those that may then be dead.
static LogicalResult tile(linalg::GenericOp reduction, bool inPlace,
                          SmallVectorImpl<Operation *> &replaced,
                          SmallVectorImpl<Operation *> &unread) {
  FailureOr<Pool> pool = matchScheduled(reduction);
  if (failed(pool))
    return failure();
  TargetAttr target = getScheduleTarget(reduction);
  FailureOr<ScheduleAttr> schedule = getCheckedSchedule(*pool, target);
  if (failed(schedule))
    return failure();

  // The nest trusts the sizes of all its operands.
  llvm::for_each(pool->getOps(), assertSizes);
  ImplicitLocOpBuilder b(reduction.getLoc(), reduction);
  BoundPool whole(
      ScheduledPool(b, *pool, *schedule, target,
                    getRowLayout(*pool, schedule->getOutputLanes(), target)));
  assertGuardsHaveData(whole);
  PoolBuffers buffers(whole, inPlace);

  std::optional<Sweeps> sweeps;
  if (llvm::none_of(whole.windows, [](const WindowAxis &window) {
        return window.outputSize.is(0);
      })) {
    if (schedule->getTwoPasses())
      sweeps.emplace(whole);
    (target.isGpu() ? buildGpuNest : buildCpuNest)(whole,
                                                   sweeps ? &*sweeps : nullptr);
  }
  buffers.replace(
      (sweeps ? sweeps->columns : whole).pool.getLastOp().getResults(),
      replaced);
  llvm::append_values(unread, reduction, pool->getLastOp());
  return success();
}

namespace {
struct TilePass : pooling::impl::TilePassBase<TilePass> {
  using Base::Base;

  void runOnOperation() override {
    SetVector<linalg::GenericOp> scheduled;
    for (linalg::LinalgOp op :
         findReductions(getOperation(), /*takesAll=*/false))
      if (op->hasAttr(getScheduleAttrName()))
        if (linalg::GenericOp generic = generalize(op))
          scheduled.insert(generic);
    getOperation()->walk([&](TileOp op) {
      if (std::optional<Pool> tiled = llvm::expectedToOptional(
              Pool::matchBetween(op.getInputs(), op.getValues())))
        scheduled.remove(tiled->reduction);
    });
    if (scheduled.empty())
      return markAllAnalysesPreserved();
    for (linalg::GenericOp reduction : scheduled)
      if (failed(isolate(reduction)))
        return signalPassFailure();

    NewOps newOps(getOperation());
    SmallVector<Operation *> replaced, unread;
    for (linalg::GenericOp reduction : scheduled)
      if (failed(tile(reduction, inPlace, replaced, unread)))
        return signalPassFailure();
    newOps.simplify();

    for (Operation *store : replaced) {
      unread.push_back(store->getOperand(0).getDefiningOp());
      store->erase();
    }
    eraseIfDead(unread);
    numPools += scheduled.size();
  }
};
} // namespace
