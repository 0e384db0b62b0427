//===- stack-opt.cpp - A small MLIR stack that embeds pooling -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The stack has one op, `stack.halve`, which averages pairs along the last
// dimension. It lowers that to a pooling op, and leaves the rest to the
// library's pipeline.
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Pipelines/Pipelines.h"
#include "pooling/Pipelines/Registration.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

static void lowerHalve(Operation *op) {
  IRRewriter rewriter(op);
  Value input = op->getOperand(0);
  int64_t lastAxis = cast<ShapedType>(input.getType()).getRank() - 1;
  auto window = pooling::SlidingAttr::get(
      op->getContext(), /*kernel=*/{2}, /*stride=*/{2}, /*dilation=*/{},
      /*low=*/{}, /*high=*/{}, pooling::Padding::Explicit,
      pooling::Rounding::Ceil);
  rewriter.replaceOpWithNewOp<pooling::AvgOp>(
      op, op->getResult(0).getType(), input, ArrayRef(lastAxis), window,
      /*divisor=*/nullptr, /*acc_type=*/nullptr, /*rescale=*/nullptr,
      /*clamp=*/nullptr);
}

namespace {
/// Stands in for a dialect whose ops are declared in TableGen.
struct StackDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StackDialect)

  explicit StackDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<StackDialect>()) {
    allowUnknownOperations();
  }
  static StringRef getDialectNamespace() { return "stack"; }
};

struct StackToPoolingPass : PassWrapper<StackToPoolingPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StackToPoolingPass)

  StringRef getArgument() const override { return "stack-to-pooling"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<pooling::PoolingDialect>();
  }
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      if (op->getName().getStringRef() == "stack.halve")
        lowerHalve(op);
    });
  }
};
} // namespace

static void buildStackToCPU(OpPassManager &pm) {
  pm.addPass(std::make_unique<StackToPoolingPass>());
  pooling::buildCPUPipeline(pm, pooling::getHostScheduleOptions(),
                            /*symbol=*/"stack_module");
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  pooling::registerDialects(registry);
  registry.insert<StackDialect>();

  pooling::registerPasses();
  PassRegistration<StackToPoolingPass>();
  PassPipelineRegistration<>("stack-to-cpu", "Compile for this CPU",
                             buildStackToCPU);
  return asMainReturnCode(
      MlirOptMain(argc, argv, "An example stack\n", registry));
}
