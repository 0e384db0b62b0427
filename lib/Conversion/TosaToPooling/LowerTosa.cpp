//===- LowerTosa.cpp - A whole TOSA module into the pipelines -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TosaPools.h"

#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/IR/Pooling.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_LOWERTOSAPASS
#include "pooling/Conversion/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static bool isTosaOp(Operation *op) {
  return isa_and_present<tosa::TosaDialect>(op->getDialect());
}

/// Whether `value` has a rank by the time that shape inference reaches a user.
static bool getsRank(Value value) {
  if (!isa<UnrankedTensorType>(value.getType()))
    return true;
  auto producer = value.getDefiningOp<InferShapedTypeOpInterface>();
  return producer && isTosaOp(producer) && producer->getNumRegions() == 0;
}

static OpPassManager buildOnFunctions(std::unique_ptr<Pass> pass) {
  OpPassManager pm(ModuleOp::getOperationName());
  pm.addNestedPass<func::FuncOp>(std::move(pass));
  return pm;
}

static OpPassManager buildUpstreamLowering() {
  OpPassManager pm(ModuleOp::getOperationName());
  tosa::addTosaToSCFPasses(pm);
  tosa::addTosaToLinalgPasses(pm, /*options=*/{},
                              /*tosaToLinalgNamedOptions=*/{},
                              /*validationOptions=*/std::nullopt);
  pm.addPass(createTosaToTensorPass());
  pm.addPass(createTosaToArithPass({/*includeApplyRescale=*/true}));
  return pm;
}

namespace {
struct LowerTosaPass : pooling::impl::LowerTosaPassBase<LowerTosaPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<PoolingDialect>();
    inference.getDependentDialects(registry);
    lowering.getDependentDialects(registry);
  }

  void runOnOperation() override {
    bool hasTosa = false;
    WalkResult walk = getOperation().walk([&](Operation *op) -> WalkResult {
      if (!isTosaOp(op))
        return WalkResult::advance();
      hasTosa = true;
      // Upstream's passes crash on an operand that stays unranked.
      for (Value operand : op->getOperands())
        if (!getsRank(operand))
          return op->emitOpError()
                 << "needs ranked operands, but gets " << operand.getType();
      return WalkResult::advance();
    });
    if (walk.wasInterrupted() || (hasTosa && failed(lower(getOperation()))))
      signalPassFailure();
  }

  LogicalResult lower(ModuleOp module) {
    // Inference stops at any op of another dialect, so it goes first.
    if (failed(runPipeline(inference, module)) ||
        failed(convertTosaPools(module)))
      return failure();
    // A zero point may become a constant only by folding.
    if (!getTosaPools(module).empty() &&
        (failed(runPipeline(folding, module)) ||
         failed(convertTosaPools(module))))
      return failure();
    // Upstream would only say that it failed to legalise the op.
    for (Operation *pool : getTosaPools(module)) {
      std::optional<Obstacle> obstacle = findObstacle(pool);
      if (obstacle && !obstacle->lowersUpstream)
        return pool->emitOpError(obstacle->reason);
      if (obstacle && failed(checkHasNoSchedule(pool, *obstacle)))
        return failure();
    }
    return runPipeline(lowering, module);
  }

  OpPassManager inference = buildOnFunctions(tosa::createTosaInferShapesPass());
  OpPassManager folding = buildOnFunctions(createCanonicalizerPass());
  OpPassManager lowering = buildUpstreamLowering();
};
} // namespace
