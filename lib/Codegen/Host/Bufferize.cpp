//===- Bufferize.cpp - Bufferise what is left on tensors ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"

#include "pooling/Codegen/Host/Passes.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "pooling/Codegen/Host/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::bufferization;
using namespace mlir::pooling;

/// Flattens the source and expands it again, which keeps the sizes in values
/// where `memref.reshape` would have them in memory.
static void expandReshape(RewriterBase &rewriter, tensor::ReshapeOp op) {
  auto from = dyn_cast<RankedTensorType>(op.getSource().getType());
  auto to = dyn_cast<RankedTensorType>(op.getType());
  if (!from || !to || (from.hasStaticShape() && to.hasStaticShape()))
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  auto getFlatType = [](RankedTensorType type) {
    return type.clone(type.hasStaticShape() ? type.getNumElements()
                                            : ShapedType::kDynamic);
  };
  auto getGroups = [](RankedTensorType type) {
    return SmallVector<ReassociationIndices>(
        type.getRank() > 0 ? 1 : 0,
        llvm::to_vector<2>(llvm::seq(type.getRank())));
  };

  Value value = op.getSource();
  if (from.getRank() == 0)
    value = tensor::ExpandShapeOp::create(b, getFlatType(from), value,
                                          getGroups(from));
  else if (from.getRank() > 1)
    value = tensor::CollapseShapeOp::create(b, getFlatType(from), value,
                                            getGroups(from));
  value = b.createOrFold<tensor::CastOp>(getFlatType(to), value);
  if (to.getRank() == 0)
    return rewriter.replaceOp(
        op, tensor::CollapseShapeOp::create(b, to, value, getGroups(to)));

  SmallVector<OpFoldResult> sizes;
  for (auto [dim, size] : llvm::enumerate(to.getShape())) {
    if (ShapedType::isStatic(size)) {
      sizes.push_back(b.getIndexAttr(size));
      continue;
    }
    Value entry = b.createOrFold<tensor::ExtractOp>(
        op.getShape(), ValueRange{arith::ConstantIndexOp::create(
                           b, static_cast<int64_t>(dim))});
    sizes.push_back(getValueOrCreateCastToIndexLike(b, op.getLoc(),
                                                    b.getIndexType(), entry));
  }
  if (to.getRank() > 1)
    value = tensor::ExpandShapeOp::create(b, to, value, getGroups(to), sizes);
  rewriter.replaceOp(op, value);
}

/// Upstream would bufferise an empty input to a slice that does not verify.
static void dropEmptyInputs(RewriterBase &rewriter, tensor::ConcatOp op) {
  auto isEmpty = [&](Value tensor) {
    return llvm::is_contained(cast<ShapedType>(tensor.getType()).getShape(), 0);
  };
  if (llvm::none_of(op.getInputs(), isEmpty))
    return;
  rewriter.setInsertionPoint(op);
  SmallVector<Value> inputs =
      llvm::filter_to_vector(op.getInputs(), std::not_fn(isEmpty));
  Value result;
  if (inputs.empty()) {
    ReifiedRankedShapedTypeDims shapes;
    if (failed(op.reifyResultShapes(rewriter, shapes)))
      return;
    result = tensor::EmptyOp::create(rewriter, op.getLoc(), shapes.front(),
                                     op.getType().getElementType());
  } else {
    result = rewriter.createOrFold<tensor::ConcatOp>(op.getLoc(), op.getDim(),
                                                     inputs);
  }
  rewriter.replaceOp(op, rewriter.createOrFold<tensor::CastOp>(
                             op.getLoc(), op.getType(), result));
}

/// A global spells out every element, which for a splat or a sparse constant
/// may be far more than the source holds, or any memory.
static LogicalResult fillLargeConstant(RewriterBase &rewriter,
                                       arith::ConstantOp op) {
  constexpr int64_t kMaxSplatElements = 1 << 20, kMaxSparseElements = 1 << 26;
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (!type)
    return success();
  double size = 1;
  for (int64_t factor : type.getShape())
    size *= static_cast<double>(factor);
  if (isa<SparseElementsAttr>(op.getValue()) && size > kMaxSparseElements)
    return op.emitError() << "a sparse constant has at most 2^26 elements, but "
                             "this is a "
                          << type;
  auto splat = dyn_cast<SplatElementsAttr>(op.getValue());
  if (!splat || size <= kMaxSplatElements ||
      !type.getElementType().isIntOrIndexOrFloat())
    return success();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value element =
      arith::ConstantOp::create(b, splat.getSplatValue<TypedAttr>());
  Value empty = tensor::EmptyOp::create(b, type, /*dynamicSizes=*/ValueRange());
  rewriter.replaceOp(op, linalg::FillOp::create(b, element, empty));
  return success();
}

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

/// What control flow passes on may be copied, which only a tensor cannot tell.
static LogicalResult verifyPassesNoBuffers(Operation *root) {
  bool passesBuffers = false, makesTensors = false;
  root->walk([&](Operation *op) {
    makesTensors |=
        llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
    passesBuffers |=
        op->hasTrait<OpTrait::IsTerminator>() &&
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
      if (auto reshape = dyn_cast<tensor::ReshapeOp>(op))
        expandReshape(rewriter, reshape);
      else if (auto concat = dyn_cast<tensor::ConcatOp>(op))
        dropEmptyInputs(rewriter, concat);
      else if (auto constant = dyn_cast<arith::ConstantOp>(op))
        return fillLargeConstant(rewriter, constant);
      else if (isControlFlow(op) && isa<func::FuncOp>(op->getParentOp()))
        return verifyPassesNoBuffers(op);
      return WalkResult::advance();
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
