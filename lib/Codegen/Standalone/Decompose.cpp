//===- Decompose.cpp - Ops that have no direct lowering -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Standalone/Passes.h"

#include "pooling/Codegen/Support/ExpandMath.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_DECOMPOSEPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;

/// Rewrites a dynamic reshape as a collapse and an expansion. `memref.reshape`
/// would read its sizes from memory, where the shape function cannot see them.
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

/// LLVM takes a rounding mode as a promise about the processor's state, and
/// would round to nearest whatever the op says.
static LogicalResult dropRoundingMode(RewriterBase &rewriter,
                                      arith::TruncFOp op) {
  std::optional<arith::RoundingMode> mode = op.getRoundingmode();
  if (mode && *mode != arith::RoundingMode::to_nearest_even)
    return op.emitError() << "only rounding to the nearest even is supported, "
                             "but this op rounds "
                          << arith::stringifyRoundingMode(*mode);
  rewriter.modifyOpInPlace(op, [&] { op.removeRoundingmodeAttr(); });
  return success();
}

static LogicalResult decompose(RewriterBase &rewriter, Operation *op) {
  if (auto truncation = dyn_cast<arith::TruncFOp>(op))
    return dropRoundingMode(rewriter, truncation);
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return fillLargeConstant(rewriter, constant);
  // An op that upstream declines to decompose is refused by a later stage.
  rewriter.setInsertionPoint(op);
  TypeSwitch<Operation *>(op)
      .Case(
          [&](tensor::ReshapeOp reshape) { expandReshape(rewriter, reshape); })
      .Case([&](tensor::ConcatOp concat) { dropEmptyInputs(rewriter, concat); })
      .Case(
          [&](linalg::PackOp pack) { (void)linalg::lowerPack(rewriter, pack); })
      .Case([&](linalg::UnPackOp unpack) {
        (void)linalg::lowerUnPack(rewriter, unpack);
      })
      .Case([&](linalg::SoftmaxOp softmax) {
        if (softmax.hasPureTensorSemantics())
          if (auto results = softmax.decomposeOperation(rewriter);
              succeeded(results))
            rewriter.replaceOp(op, *results);
      })
      .Case([&](math::ClampFOp clamp) {
        Value raised = arith::MaximumFOp::create(
            rewriter, op->getLoc(), clamp.getValue(), clamp.getMin());
        rewriter.replaceOpWithNewOp<arith::MinimumFOp>(op, raised,
                                                       clamp.getMax());
      });
  return success();
}

/// Gives elements outside tiles the functions that tiles use, so that a result
/// does not depend on what is fused.
static void expandMathOnElements(RewriterBase &rewriter, Operation *op) {
  if (!op->getParentOfType<linalg::LinalgOp>())
    return;
  rewriter.setInsertionPoint(op);
  if (Value expanded = pooling::expandMath(rewriter, op))
    rewriter.replaceOp(op, expanded);
}

namespace {
struct DecomposePass : pooling::impl::DecomposePassBase<DecomposePass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    WalkResult result = getOperation().walk(
        [&](Operation *op) -> WalkResult { return decompose(rewriter, op); });
    if (result.wasInterrupted())
      return signalPassFailure();
    getOperation().getBody()->walk(
        [&](Operation *op) { expandMathOnElements(rewriter, op); });
  }
};
} // namespace
