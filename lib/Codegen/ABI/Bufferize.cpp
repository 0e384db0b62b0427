//===- Bufferize.cpp - Bufferise what is left on tensors ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/ABI/Utils.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "pooling/Codegen/ABI/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::bufferization;
using namespace mlir::pooling;

/// Upstream takes a dynamic stride for the dense one, and so casts a slice of
/// the first columns of a tensor where a nest needs a dense copy.
static void copyIfNotDense(RewriterBase &rewriter, memref::CastOp op) {
  auto from = dyn_cast<MemRefType>(op.getSource().getType());
  auto to = dyn_cast<MemRefType>(op.getType());
  if (!from || !to || from.getLayout().isIdentity() ||
      !to.getLayout().isIdentity() ||
      ShapedType::isStaticShape(to.getStridesAndOffset().first) ||
      llvm::none_of(op->getUsers(), llvm::IsaPred<memref::CollapseShapeOp>))
    return;
  rewriter.setInsertionPoint(op);
  Value dense = memref::AllocOp::create(
      rewriter, op.getLoc(),
      memref::getMixedSizes(rewriter, op.getLoc(), op.getSource()),
      to.getElementType());
  memref::CopyOp::create(rewriter, op.getLoc(), op.getSource(), dense);
  op.getSourceMutable().set(dense);
}

/// Whether a loop in `root` passes on a memref, and `root` may allocate.
static bool mayCopyBuffers(Operation *root) {
  bool passesBuffers = false, makesTensors = false;
  root->walk([&](Operation *op) {
    makesTensors |=
        llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
    passesBuffers |=
        op->hasTrait<OpTrait::IsTerminator>() &&
        isa<LoopLikeOpInterface>(op->getParentOp()) &&
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
  });
  return passesBuffers && (makesTensors || allocates(root));
}

/// A loop that allocates copies what it passes on, which only a tensor cannot
/// tell. `loc` is that of a loop in the bufferised `function` with a memref.
static LogicalResult verifyCopiesNoBuffers(func::FuncOp function,
                                           Location loc) {
  if (llvm::none_of(function.getOps(), [](Operation &op) {
        return isControlFlow(&op) && allocates(&op);
      }))
    return success();
  return emitError(loc, "cannot pass on a memref where loops or branches "
                        "create tensors or buffers; use a tensor");
}

/// Run before and after bufferisation, this marks the accesses that it made.
static void toggleGuardMarks(ModuleOp module) {
  module.walk([](Operation *op) {
    if (isa<memref::LoadOp, memref::StoreOp>(op) &&
        !op->removeDiscardableAttr(kNeedsGuardAttrName))
      op->setDiscardableAttr(kNeedsGuardAttrName,
                             UnitAttr::get(op->getContext()));
  });
}

namespace {
struct BufferizePass : pooling::impl::BufferizePassBase<BufferizePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    for (auto function : module.getOps<func::FuncOp>())
      for (auto [number, type] : llvm::enumerate(function.getArgumentTypes()))
        if (isa<TensorType>(type) && !function.isExternal())
          function.setArgAttr(number, BufferizationDialect::kWritableAttrName,
                              BoolAttr::get(&getContext(), false));

    IRRewriter rewriter(&getContext());
    SmallVector<std::pair<func::FuncOp, Location>> loopsOfBuffers;
    module.walk([&](Operation *op) {
      auto function = dyn_cast_if_present<func::FuncOp>(op->getParentOp());
      if (function && isControlFlow(op) && mayCopyBuffers(op))
        loopsOfBuffers.emplace_back(function, op->getLoc());
    });

    OneShotBufferizationOptions options;
    options.allowReturnAllocsFromLoops = true;
    options.bufferizeFunctionBoundaries = true;
    options.setFunctionBoundaryTypeConversion(
        LayoutMapOption::IdentityLayoutMap);
    BufferizationState state;
    toggleGuardMarks(module);
    if (failed(runOneShotModuleBufferize(module, options, state)))
      return signalPassFailure();
    toggleGuardMarks(module);

    module.walk([&](memref::CastOp op) { copyIfNotDense(rewriter, op); });
    module.walk([&](scf::ForallOp loop) {
      if (failed(scf::forallToForLoop(rewriter, loop)))
        signalPassFailure();
    });
    // An allocation that nothing needs does not count.
    OpPassManager cleanUp(func::FuncOp::getOperationName());
    cleanUp.addPass(createCanonicalizerPass());
    for (auto [function, loc] : loopsOfBuffers)
      if (failed(runPipeline(cleanUp, function)) ||
          failed(verifyCopiesNoBuffers(function, loc)))
        return signalPassFailure();
  }
};
} // namespace
