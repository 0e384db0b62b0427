//===- LocalCleanUp.cpp - Tidy only a pass's own ops ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Support/LocalCleanUp.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/FoldUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::pooling;

static void rewriteOnly(ArrayRef<Operation *> ops,
                        const FrozenRewritePatternSet &patterns) {
  (void)applyOpPatternsGreedily(
      ops, patterns,
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

static void collectSizeQueries(Operation *op, SetVector<Operation *> &queries) {
  for (Operation *user : op->getUsers()) {
    if (isa<tensor::DimOp>(user))
      queries.insert(user);
    else if (isa<tensor::CastOp>(user))
      collectSizeQueries(user, queries);
  }
}

/// No fold looks through a cast that makes another size static.
static LogicalResult skipCastOfSize(tensor::DimOp op,
                                    PatternRewriter &rewriter) {
  auto cast = op.getSource().getDefiningOp<tensor::CastOp>();
  if (!cast || !cast.getSource().getType().hasRank())
    return failure();
  rewriter.modifyOpInPlace(
      op, [&] { op.getSourceMutable().assign(cast.getSource()); });
  return success();
}

void pooling::resolveResultSizes(ArrayRef<Operation *> ops) {
  SetVector<Operation *> queries;
  for (Operation *op : ops)
    collectSizeQueries(op, queries);
  if (queries.empty())
    return;
  RewritePatternSet patterns(ops.front()->getContext());
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  patterns.add(skipCastOfSize);
  rewriteOnly(queries.getArrayRef(), std::move(patterns));
}

void pooling::foldBody(Operation *op) {
  SmallVector<Operation *> ops;
  op->walk([&](Operation *nested) {
    if (nested != op)
      ops.push_back(nested);
  });
  rewriteOnly(ops, FrozenRewritePatternSet());
}

void pooling::eraseIfDead(ArrayRef<Operation *> ops) {
  SetVector<Operation *> worklist(llvm::from_range, ops);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    // Upstream's helpers leave queries of sizes behind.
    for (Operation *user : llvm::to_vector(op->getUsers())) {
      if (isa<tensor::DimOp>(user) && user->use_empty() &&
          cast<tensor::DimOp>(user).getSource().getDefiningOp() == op) {
        worklist.remove(user);
        user->erase();
      }
    }
    if (!isOpTriviallyDead(op))
      continue;
    op->walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        if (Operation *producer = operand.getDefiningOp();
            producer && !op->isAncestor(producer))
          worklist.insert(producer);
      if (nested != op)
        worklist.remove(nested);
    });
    op->erase();
  }
}

NewOps::NewOps(Operation *root) : root(root) {
  root->walk([&](Operation *op) { found.insert(op); });
}

void NewOps::simplify() const {
  using namespace affine;
  MLIRContext *context = root->getContext();
  RewritePatternSet patterns(context);
  AffineApplyOp::getCanonicalizationPatterns(patterns, context);
  AffineMinOp::getCanonicalizationPatterns(patterns, context);
  AffineMaxOp::getCanonicalizationPatterns(patterns, context);
  AffineLoadOp::getCanonicalizationPatterns(patterns, context);
  AffineVectorLoadOp::getCanonicalizationPatterns(patterns, context);
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  patterns.add(skipCastOfSize);
  FrozenRewritePatternSet frozen(std::move(patterns));
  // One block at a time: given a whole nest, the driver would search each
  // enclosing loop for effects after every rewrite, in quadratic time.
  root->walk([&](Block *block) {
    SmallVector<Operation *> ops;
    for (Operation &op : *block)
      if (!found.contains(&op))
        ops.push_back(&op);
    rewriteOnly(ops, frozen);
  });
  OperationFolder constants(context);
  root->walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::ConstantLike>() && !found.contains(op))
      constants.insertKnownConstant(op);
  });
}
