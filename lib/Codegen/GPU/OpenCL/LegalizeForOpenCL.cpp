//===- LegalizeForOpenCL.cpp - Leave only ops that OpenCL C has -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "pooling/Codegen/GPU/Addressing.h"
#include "pooling/Codegen/GPU/OpenCL/Passes.h"
#include "pooling/Codegen/Target/Targets.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_LEGALIZEFOROPENCLPASS
#include "pooling/Codegen/GPU/OpenCL/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static LogicalResult runInSequence(scf::ParallelOp loop,
                                   PatternRewriter &rewriter) {
  return scf::parallelForToNestedFors(rewriter, loop);
}

static LogicalResult reduceLaneByLane(vector::ReductionOp op,
                                      PatternRewriter &rewriter) {
  if (op.isMasked())
    return rewriter.notifyMatchFailure(op, "has a mask");
  Value result = op.getAcc();
  auto lanes =
      vector::ToElementsOp::create(rewriter, op.getLoc(), op.getVector());
  for (Value lane : lanes.getResults())
    result = result ? vector::makeArithReduction(rewriter, op.getLoc(),
                                                 op.getKind(), result, lane)
                    : lane;
  rewriter.replaceOp(op, result);
  return success();
}

static bool isBit(Type type) { return getElementTypeOrSelf(type).isInteger(1); }

namespace {
/// Conditions only combine logically, so other ops compute on bytes of 0 and
/// -1, which keep both their signed and their unsigned order.
struct WidenBits : OpTraitRewritePattern<OpTrait::Elementwise> {
  using OpTraitRewritePattern::OpTraitRewritePattern;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (op->getNumResults() != 1 || !isBit(op->getResult(0).getType()) ||
        isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::SelectOp,
            arith::TruncIOp, arith::IndexCastOp, arith::IndexCastUIOp,
            arith::CmpFOp>(op) ||
        !(isa<arith::FPToSIOp, arith::FPToUIOp>(op) ||
          llvm::all_of(op->getOperandTypes(), isBit)))
      return rewriter.notifyMatchFailure(op, "does not compute on bits");
    Type bits = op->getResult(0).getType(), bytes = rewriter.getI8Type();
    if (auto vector = dyn_cast<VectorType>(bits))
      bytes = vector.clone(bytes);
    SmallVector<Value> operands(op->getOperands());
    for (Value &operand : operands)
      if (isBit(operand.getType()))
        operand =
            arith::ExtSIOp::create(rewriter, op->getLoc(), bytes, operand);
    Value result =
        rewriter
            .create(op->getLoc(), op->getName().getIdentifier(), operands,
                    isa<arith::CmpIOp>(op) ? bits : bytes, op->getAttrs())
            ->getResult(0);
    if (result.getType() != bits)
      result = arith::TruncIOp::create(rewriter, op->getLoc(), bits, result);
    rewriter.replaceOp(op, result);
    return success();
  }
};

struct LegalizeForOpenCL
    : pooling::impl::LegalizeForOpenCLPassBase<LegalizeForOpenCL> {
  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    MLIRContext *context = &getContext();
    RewritePatternSet patterns(context);
    patterns.add(runInSequence).add(reduceLaneByLane).add<WidenBits>(context);
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    vector::populateVectorMaskOpLoweringPatterns(patterns);
    vector::populateVectorMaskMaterializationPatterns(
        patterns, /*force32BitVectorIndices=*/false);
    vector::populateVectorStepLoweringPatterns(patterns);
    if (failed(applyPatternsGreedily(module, std::move(patterns))))
      return signalPassFailure();

    for (auto kernel : module.getOps<gpu::GPUFuncOp>())
      if (prepareNarrowIndex(kernel))
        kernel->setAttr(opencl::kNarrowIndexAttrName, UnitAttr::get(context));

    Attribute target = TargetAttr::lookup(module);
    if (!target)
      target = llvm::cantFail(describeGpu(context, "opencl"));
    module.setTargetsAttr(ArrayAttr::get(context, target));
  }
};
} // namespace
