//===- TileToAffine.cpp - Carry out schedules -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "GuardTables.h"
#include "Kernel.h"
#include "Loops.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"
#include "pooling/Codegen/Support/SizeAssertions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_TILETOAFFINEPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Guards move a tap onto the edge of the data, so there has to be one.
static void assertGuardsHaveData(const Kernel &kernel) {
  for (auto [dim, window] : llvm::enumerate(kernel.windows)) {
    const PoolDim &known = kernel.pool.dims[dim];
    if (!known.inverse && !(kernel.pool.padValue && known.isPooled()))
      continue;
    if (Value hasData = buildIsLess(kernel.b, 0, window.inputSize))
      cf::AssertOp::create(
          kernel.b, hasData,
          ("pooled dimension " + Twine(dim) + " is empty").str());
  }
}

static LogicalResult tile(linalg::GenericOp reduction) {
  llvm::Expected<Pool> pool = Pool::match(reduction);
  if (pool && guardTables(*pool))
    pool = Pool::match(reduction);
  if (!pool)
    return reduction.emitError("has a schedule, but is no pool: ")
           << toString(pool.takeError());
  FailureOr<ScheduleAttr> schedule = getCheckedSchedule(*pool);
  if (failed(schedule))
    return failure();

  // The nest trusts the sizes of all its operands.
  llvm::for_each(pool->getOps(), assertSizes);
  linalg::GenericOp last = pool->getLastOp();
  ImplicitLocOpBuilder b(reduction.getLoc(), last);
  Kernel kernel(b, *pool, *schedule);
  assertGuardsHaveData(kernel);
  bool hasOutputs = llvm::none_of(kernel.windows, [](const WindowAxis &window) {
    return window.outputSize.is(0);
  });
  if (hasOutputs && !schedule->isCuda())
    buildCpuNest(kernel);
  else if (hasOutputs)
    schedule->getBox().empty() ? buildCudaNest(kernel)
                               : buildStagedNest(kernel);
  last->replaceAllUsesWith(kernel.buildResults());
  return success();
}

/// Canonicalises addresses one block at a time. The canonicaliser itself would
/// search each enclosing loop for effects after every rewrite, which takes time
/// quadratic in the size of a tile.
static void simplifyAddresses(Operation *function) {
  using namespace affine;
  MLIRContext *context = function->getContext();
  RewritePatternSet patterns(context);
  AffineApplyOp::getCanonicalizationPatterns(patterns, context);
  AffineMinOp::getCanonicalizationPatterns(patterns, context);
  AffineMaxOp::getCanonicalizationPatterns(patterns, context);
  AffineLoadOp::getCanonicalizationPatterns(patterns, context);
  AffineVectorLoadOp::getCanonicalizationPatterns(patterns, context);
  FrozenRewritePatternSet frozen(std::move(patterns));
  auto config = GreedyRewriteConfig().setStrictness(
      GreedyRewriteStrictness::ExistingAndNewOps);
  function->walk([&](Block *block) {
    SmallVector<Operation *> ops;
    for (Operation &op : *block)
      if (isa<AffineApplyOp, AffineMinOp, AffineMaxOp, AffineLoadOp,
              AffineVectorLoadOp>(op))
        ops.push_back(&op);
    (void)applyOpPatternsGreedily(ops, frozen, config);
  });
}

namespace {
struct TileToAffinePass
    : pooling::impl::TileToAffinePassBase<TileToAffinePass> {
  void runOnOperation() override {
    SmallVector<linalg::GenericOp> scheduled;
    auto collect = [&] {
      scheduled.clear();
      getOperation().walk([&](linalg::GenericOp op) {
        if (op->hasAttr(getScheduleAttrName()))
          scheduled.push_back(op);
      });
      return !scheduled.empty();
    };
    if (!collect())
      return markAllAnalysesPreserved();
    // A nest looks through casts, but trusts the sizes that they promise.
    getOperation().walk([](tensor::CastOp cast) { assertSizes(cast); });
    if (failed(resolveResultSizes(getOperation())))
      return signalPassFailure();
    collect();
    for (linalg::GenericOp reduction : scheduled)
      if (failed(tile(reduction)))
        return signalPassFailure();
    // Pads, fills, reductions and epilogues now give only sizes, if anything.
    if (failed(resolveResultSizes(getOperation())))
      return signalPassFailure();
    simplifyAddresses(getOperation());
  }
};
} // namespace
