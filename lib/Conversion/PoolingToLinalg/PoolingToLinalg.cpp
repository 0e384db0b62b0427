//===- PoolingToLinalg.cpp - Lower pooling ops to linalg ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Conversion/Passes.h"

#include "Checks.h"
#include "GenericBuilder.h"
#include "Lowerings.h"

#include "pooling/Dialect/IR/Schedule.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CONVERTPOOLINGTOLINALGPASS
#include "pooling/Conversion/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Returns `value` with the type of the `result` that it replaces.
static Value castLike(ImplicitLocOpBuilder &builder, Value value,
                      OpResult result) {
  auto type = cast<RankedTensorType>(result.getType());
  if (value.getType() == type)
    return value;
  Checks checks(builder, result.getOwner());
  for (auto [dim, size] : llvm::enumerate(getShape(builder, value)))
    if (!type.isDynamicDim(dim))
      checks.requireEqual(size, type.getDimSize(dim),
                          "the result's size along axis " + Twine(dim) +
                              " is not " + Twine(type.getDimSize(dim)));
  return tensor::CastOp::create(builder, type, value);
}

/// Erases what folding has left unused between `before`, which may be null, and
/// `op`, short of the values in `results`.
static void eraseUnused(RewriterBase &rewriter, Operation *before,
                        Operation *op, ArrayRef<Value> results) {
  auto eraseIfUnused = [&](Operation *created) {
    if (isOpTriviallyDead(created) && llvm::none_of(results, [&](Value result) {
          return result.getDefiningOp() == created;
        }))
      rewriter.eraseOp(created);
  };
  for (Operation *next = op->getPrevNode(); next != before;)
    std::exchange(next, next->getPrevNode())
        ->walk<WalkOrder::PostOrder, ReverseIterator>(eraseIfUnused);
}

/// Moves the schedule of `op` to the reduction that gives its results, which is
/// the last one between `before`, which may be null, and `op`.
static void forwardSchedule(Operation *before, Operation *op) {
  for (Operation *created = op->getPrevNode(); created != before;
       created = created->getPrevNode())
    if (auto reduction = dyn_cast<linalg::LinalgOp>(created);
        reduction && reduction.getNumReductionLoops() != 0)
      return copySchedule(op, reduction);
  emitRemark(op->getLoc(), "the schedule is not used: ")
      << (isa<UnpoolOp, UnpoolGradOp>(op) ? "this op only moves elements"
                                          : "each window has one tap")
      << ", so there is no reduction to schedule";
}

namespace {
template <typename OpTy>
struct Lowering : OpRewritePattern<OpTy> {
  using OpRewritePattern<OpTy>::OpRewritePattern;

  LogicalResult matchAndRewrite(OpTy op,
                                PatternRewriter &rewriter) const override {
    Operation *before = op->getPrevNode();
    ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
    SmallVector<Value> results = lower(builder, op);
    for (auto [value, result] : llvm::zip_equal(results, op->getOpResults()))
      value = castLike(builder, value, result);
    eraseUnused(rewriter, before, op, results);
    if (hasSchedule(op))
      forwardSchedule(before, op);
    rewriter.replaceOp(op, results);
    return success();
  }
};

struct ConvertPoolingToLinalgPass
    : pooling::impl::ConvertPoolingToLinalgPassBase<
          ConvertPoolingToLinalgPass> {
  void runOnOperation() override {
    // A gradient looks at the pool that gives its indices, so it goes first.
    RewritePatternSet gradients(&getContext());
    gradients.add<Lowering<SelectGradOp>>(&getContext());
    walkAndApplyPatterns(getOperation(), std::move(gradients));
    RewritePatternSet patterns(&getContext());
    populatePoolingToLinalgPatterns(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace

void pooling::populatePoolingToLinalgPatterns(RewritePatternSet &patterns) {
  patterns
      .add<Lowering<MaxOp>, Lowering<MinOp>, Lowering<AvgOp>, Lowering<SumOp>,
           Lowering<LpOp>, Lowering<SelectGradOp>, Lowering<AvgGradOp>,
           Lowering<LpGradOp>, Lowering<UnpoolOp>, Lowering<UnpoolGradOp>>(
          patterns.getContext());
}
