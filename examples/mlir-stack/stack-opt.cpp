//===- stack-opt.cpp - A small MLIR stack that embeds pooling -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The stack has one op, `stack.halve`, which averages pairs along the last
// dimension. It lowers that to a pooling op, and has the library turn pools
// into vector code. Bufferisation, the ABI and the way to LLVM are its own.
//
//===----------------------------------------------------------------------===//

#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Pipelines/Codegen.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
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

/// Upstream's passes only. They give each function upstream's C interface, in
/// which a tensor is a memref descriptor and the caller frees the results.
constexpr StringLiteral kLowerToLLVM = R"(
    one-shot-bufferize{bufferize-function-boundaries
                       function-boundary-type-conversion=identity-layout-map},
    canonicalize, cse, canonicalize, buffer-deallocation-pipeline,
    convert-linalg-to-loops, expand-strided-metadata, lower-affine,
    func.func(llvm-request-c-wrappers), convert-vector-to-llvm,
    convert-scf-to-cf, convert-to-llvm, reconcile-unrealized-casts)";

static void buildStackToCPU(OpPassManager &pm) {
  pm.addPass(std::make_unique<StackToPoolingPass>());
  pooling::buildCodegenPipeline(pm);
  if (failed(parsePassPipeline(kLowerToLLVM, pm)))
    llvm::reportFatalInternalError("the stack's pipeline does not parse");
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registry.insert<pooling::PoolingDialect, StackDialect>();

  registerAllPasses();
  pooling::registerPoolingConversionPasses();
  PassRegistration<StackToPoolingPass>();
  PassPipelineRegistration<>("stack-to-cpu", "Compile for this CPU",
                             buildStackToCPU);
  return asMainReturnCode(
      MlirOptMain(argc, argv, "An example stack\n", registry));
}
