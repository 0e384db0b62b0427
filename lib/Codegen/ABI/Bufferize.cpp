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
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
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

/// Upstream casts a buffer with dynamic strides to the identity layout, even if
/// it is a slice with gaps between its rows. A pool's nest flattens its
/// operands, so it gets a dense copy instead.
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

/// Whether a loop in `root` carries a memref, and `root` may allocate.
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

/// Hoisting allocations out of a loop copies the buffers that it carries. That
/// is invisible for what were tensors, but would break the aliasing of a memref
/// that the source carried. `loc` is that of a loop that does so.
static LogicalResult verifyCopiesNoBuffers(func::FuncOp function,
                                           Location loc) {
  if (llvm::none_of(function.getOps(), [](Operation &op) {
        return isControlFlow(&op) && allocates(&op);
      }))
    return success();
  return emitError(loc, "cannot pass on a memref where loops or branches "
                        "create tensors or buffers; use a tensor");
}

namespace {
struct GuardMarker : RewriterBase::Listener {
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    if (isa<memref::LoadOp, memref::StoreOp>(op))
      op->setDiscardableAttr(kNeedsGuardAttrName,
                             UnitAttr::get(op->getContext()));
  }
};
} // namespace

/// Runs One-Shot Bufferize, and marks the loads and stores that it makes of
/// `tensor.extract` and `tensor.insert`. Upstream's driver takes no listener,
/// but once the copies are inserted, ops may be bufferised in any order.
static LogicalResult bufferizeAndMarkAccesses(ModuleOp module) {
  OneShotBufferizationOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.bufferizeFunctionBoundaries = true;
  options.setFunctionBoundaryTypeConversion(LayoutMapOption::IdentityLayoutMap);
  BufferizationState state;
  if (failed(insertTensorCopies(module, options, state)))
    return failure();

  GuardMarker marker;
  IRRewriter rewriter(module.getContext(), &marker);
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    if (!isa<tensor::ExtractOp, tensor::InsertOp>(op))
      return WalkResult::advance();
    rewriter.setInsertionPoint(op);
    return cast<BufferizableOpInterface>(op).bufferize(rewriter, options,
                                                       state);
  });
  if (result.wasInterrupted())
    return failure();
  return bufferizeModuleOp(module, options, state);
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

    if (failed(bufferizeAndMarkAccesses(module)))
      return signalPassFailure();
    module.walk([&](memref::CastOp op) { copyIfNotDense(rewriter, op); });
    module.walk([&](scf::ForallOp loop) {
      if (failed(scf::forallToForLoop(rewriter, loop)))
        signalPassFailure();
    });
    // Remove dead allocations first, so that they cause no error.
    OpPassManager cleanUp(func::FuncOp::getOperationName());
    cleanUp.addPass(createCanonicalizerPass());
    for (auto [function, loc] : loopsOfBuffers)
      if (failed(runPipeline(cleanUp, function)) ||
          failed(verifyCopiesNoBuffers(function, loc)))
        return signalPassFailure();
  }
};
} // namespace
