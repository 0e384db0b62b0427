//===- CanonicalizePools.cpp - Canonicalise only the pooling ops ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/Transforms/Passes.h"

#include "pooling/Dialect/IR/Pooling.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CANONICALIZEPOOLSPASS
#include "pooling/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

namespace {
/// Tracks the ops that may have lost their last user to a pool.
struct Orphans : RewriterBase::Listener {
  void addProducers(Operation *root) {
    root->walk([&](Operation *op) {
      for (Value operand : op->getOperands())
        if (Operation *producer = operand.getDefiningOp())
          ops.insert(producer);
    });
  }
  void notifyOperationErased(Operation *op) override {
    addProducers(op);
    op->walk([&](Operation *nested) { ops.remove(nested); });
  }

  SetVector<Operation *> ops;
};

struct CanonicalizePoolsPass
    : pooling::impl::CanonicalizePoolsPassBase<CanonicalizePoolsPass> {
  void runOnOperation() override {
    auto *dialect = getContext().getLoadedDialect<PoolingDialect>();
    SmallVector<Operation *> pools;
    Orphans orphans;
    getOperation()->walk([&](Operation *op) {
      if (op->getDialect() != dialect)
        return;
      pools.push_back(op);
      orphans.addProducers(op);
    });

    RewritePatternSet patterns(&getContext());
    dialect->getCanonicalizationPatterns(patterns);
    (void)applyOpPatternsGreedily(
        pools, std::move(patterns),
        GreedyRewriteConfig()
            .setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)
            .setListener(&orphans));
    IRRewriter rewriter(&getContext(), &orphans);
    while (!orphans.ops.empty())
      if (Operation *op = orphans.ops.pop_back_val(); isOpTriviallyDead(op))
        rewriter.eraseOp(op);
  }
};
} // namespace
