//===- MapLoopsToLaunches.cpp - Plain loops on the device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Passes.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_MAPLOOPSTOLAUNCHESPASS
#include "pooling/Codegen/GPU/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// A divisor of the resident threads per multiprocessor on every supported
/// chip.
static constexpr int64_t kThreadsPerBlock = 256;

/// Creates a one-dimensional launch and moves `b` into its body.
static gpu::LaunchOp enterLaunch(ImplicitLocOpBuilder &b, Value blocks,
                                 Value threads) {
  Value one = arith::ConstantIndexOp::create(b, 1);
  auto launch = gpu::LaunchOp::create(b, blocks, one, one, threads, one, one);
  b.setInsertionPointToStart(&launch.getBody().front());
  b.setInsertionPoint(gpu::TerminatorOp::create(b));
  return launch;
}

static void launchThreadPerIteration(scf::ParallelOp loop) {
  ImplicitLocOpBuilder b(loop.getLoc(), loop);
  Value zero = arith::ConstantIndexOp::create(b, 0);
  Value total = arith::ConstantIndexOp::create(b, 1);
  SmallVector<Value> counts;
  for (auto [lower, upper, step] : llvm::zip_equal(
           loop.getLowerBound(), loop.getUpperBound(), loop.getStep())) {
    Value extent = b.createOrFold<arith::MaxSIOp>(
        b.createOrFold<arith::SubIOp>(upper, lower), zero);
    counts.push_back(b.createOrFold<arith::CeilDivUIOp>(extent, step));
    total = b.createOrFold<arith::MulIOp>(total, counts.back());
  }
  Value threads = arith::ConstantIndexOp::create(b, kThreadsPerBlock);
  gpu::LaunchOp launch = enterLaunch(
      b, b.createOrFold<arith::CeilDivUIOp>(total, threads), threads);

  Value iteration = arith::AddIOp::create(
      b, arith::MulIOp::create(b, launch.getBlockIds().x, threads),
      launch.getThreadIds().x);
  auto guard = scf::IfOp::create(
      b, arith::CmpIOp::create(b, arith::CmpIPredicate::ult, iteration, total));
  b.setInsertionPointToStart(guard.thenBlock());
  for (unsigned dim : llvm::reverse(llvm::seq(loop.getNumLoops()))) {
    Value position = iteration;
    if (dim > 0) {
      position = b.createOrFold<arith::RemUIOp>(iteration, counts[dim]);
      iteration = b.createOrFold<arith::DivUIOp>(iteration, counts[dim]);
    }
    loop.getInductionVars()[dim].replaceAllUsesWith(
        b.createOrFold<arith::AddIOp>(
            b.createOrFold<arith::MulIOp>(position, loop.getStep()[dim]),
            loop.getLowerBound()[dim]));
  }
  for (Operation &op :
       llvm::make_early_inc_range(loop.getBody()->without_terminator()))
    op.moveBefore(guard.thenYield());
  loop.erase();
}

static bool accessesBuffer(Operation *root) {
  auto visit = [](MemoryEffectOpInterface op) {
    SmallVector<MemoryEffects::EffectInstance> effects;
    op.getEffects(effects);
    for (const MemoryEffects::EffectInstance &effect : effects)
      if (isa<MemoryEffects::Read, MemoryEffects::Write>(effect.getEffect()) &&
          effect.getValue() && isa<MemRefType>(effect.getValue().getType()))
        return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return root->walk(visit).wasInterrupted();
}

/// Runs `first` on one thread, with all that depends on its results. Accesses
/// between them come along to keep their order.
static FailureOr<gpu::LaunchOp> launchOneThread(Operation *first) {
  SmallVector<Operation *> moved;
  llvm::SmallPtrSet<Operation *, 8> pending = {first};
  for (Operation *op = first; !pending.empty(); op = op->getNextNode()) {
    if (!pending.erase(op) && !accessesBuffer(op))
      continue;
    if (containsOp(op, llvm::IsaPred<gpu::LaunchOp>) ||
        op->hasTrait<OpTrait::IsTerminator>())
      return first->emitOpError("reads device memory for use on the host, "
                                "which the CUDA target does not support");
    moved.push_back(op);
    for (Operation *user : op->getUsers())
      pending.insert(op->getBlock()->findAncestorOpInBlock(*user));
  }

  ImplicitLocOpBuilder b(first->getLoc(), moved.back());
  Value one = arith::ConstantIndexOp::create(b, 1);
  gpu::LaunchOp launch = enterLaunch(b, one, one);
  for (Operation *op : moved)
    op->moveBefore(b.getInsertionBlock()->getTerminator());
  return launch;
}

static LogicalResult mapAccesses(Region &region) {
  for (Block &block : region) {
    for (Operation *op = &block.front(), *next; op; op = next) {
      next = op->getNextNode();
      if (isa<gpu::LaunchOp>(op) || !accessesBuffer(op))
        continue;
      auto loop = dyn_cast<scf::ParallelOp>(op);
      if (containsOp(op, llvm::IsaPred<gpu::LaunchOp>) ||
          (!loop && containsOp(op, llvm::IsaPred<scf::ParallelOp>))) {
        for (Region &nested : op->getRegions())
          if (failed(mapAccesses(nested)))
            return failure();
      } else if (loop && loop.getNumResults() == 0) {
        launchThreadPerIteration(loop);
      } else {
        FailureOr<gpu::LaunchOp> launch = launchOneThread(op);
        if (failed(launch))
          return failure();
        next = (*launch)->getNextNode();
      }
    }
  }
  return success();
}

namespace {
struct MapLoopsToLaunches
    : pooling::impl::MapLoopsToLaunchesPassBase<MapLoopsToLaunches> {
  void runOnOperation() override {
    if (failed(mapAccesses(getOperation().getBody())))
      signalPassFailure();
  }
};
} // namespace
