//===- Bufferize.cpp - Bufferise what is left on tensors ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"
#include "Decompose.h"

#include "pooling/Codegen/Host/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "pooling/Codegen/Host/Passes.h.inc"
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

/// What a loop passes on may be copied, which only a tensor cannot tell.
static LogicalResult verifyPassesNoBuffers(Operation *root) {
  bool passesBuffers = false, makesTensors = false;
  root->walk([&](Operation *op) {
    makesTensors |=
        llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
    passesBuffers |=
        op->hasTrait<OpTrait::IsTerminator>() &&
        isa<LoopLikeOpInterface>(op->getParentOp()) &&
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
  });
  if (passesBuffers && (makesTensors || needsOwnBuffers(root)))
    return root->emitOpError("cannot pass on a memref here; use a tensor");
  return success();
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
    WalkResult result = module.walk([&](Operation *op) -> WalkResult {
      if (isControlFlow(op) && isa<func::FuncOp>(op->getParentOp()))
        return verifyPassesNoBuffers(op);
      return decompose(rewriter, op);
    });
    if (result.wasInterrupted())
      return signalPassFailure();

    OneShotBufferizationOptions options;
    options.allowReturnAllocsFromLoops = true;
    options.bufferizeFunctionBoundaries = true;
    options.setFunctionBoundaryTypeConversion(
        LayoutMapOption::IdentityLayoutMap);
    BufferizationState state;
    if (failed(runOneShotModuleBufferize(module, options, state)))
      return signalPassFailure();

    module.walk([&](memref::CastOp op) { copyIfNotDense(rewriter, op); });
    module.walk([&](scf::ForallOp loop) {
      if (failed(scf::forallToForLoop(rewriter, loop)))
        signalPassFailure();
    });
  }
};
} // namespace
