//===- Simplifications.cpp - Rewrites of one op ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Geometry.h"
#include "Patterns.h"

#include "pooling/Dialect/IR/Schedule.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

/// Whether `op` returns the tap of a window that has just one.
static bool keepsSingleTap(PoolOpInterface op) {
  if (isa<LpOp>(op) || op.getAbs() || op.getIndexSpaceAttr() ||
      op.getRescaleAttr() || op.getClampAttr())
    return false;
  DivisorAttr divisor = op.getDivisorAttr();
  if (divisor && divisor.getValue() != 1)
    return false;
  TypeAttr accumulator = op.getAccTypeAttr();
  return !accumulator ||
         APFloat::isRepresentableBy(
             cast<FloatType>(getElementTypeOrSelf(op.getInput()))
                 .getFloatSemantics(),
             cast<FloatType>(accumulator.getValue()).getFloatSemantics());
}

static bool isIdentity(const ExplicitAxis &axis) {
  const WindowAxis &windows = axis.windows;
  return windows.kernel.is(1) && windows.stride == 1 && windows.low.is(0) &&
         windows.high.is(0);
}

namespace {

/// States windows and divisors in the canonical form: SAME, ceil and regular
/// adaptive windows become explicit, and one over everything becomes global.
struct NormalizeGeometry : OpInterfaceRewritePattern<WindowedOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(WindowedOpInterface op,
                                PatternRewriter &rewriter) const override {
    Geometry canonical = Geometry::getCanonical(op);
    if (canonical == Geometry::of(op))
      return rewriter.notifyMatchFailure(op, "is canonical");
    if (!canonical.fits(op.getInput(), op.getAxes()))
      return rewriter.notifyMatchFailure(op, "would overflow");
    rewriter.modifyOpInPlace(op, [&] { canonical.applyTo(op); });
    return success();
  }
};

struct RemoveIdentity : OpInterfaceRewritePattern<PoolOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(PoolOpInterface op,
                                PatternRewriter &rewriter) const override {
    if (hasSchedule(op))
      return rewriter.notifyMatchFailure(op, "has a schedule");
    if (!keepsSingleTap(op))
      return rewriter.notifyMatchFailure(op, "may change values");
    FailureOr<ExplicitAxes> axes = getExplicitAxes(op);
    if (failed(axes) || !llvm::all_of(*axes, isIdentity))
      return rewriter.notifyMatchFailure(op, "windows are not single cells");
    rewriter.replaceOp(
        op, rewriter.createOrFold<tensor::CastOp>(
                op.getLoc(), op.getOutput().getType(), op.getInput()));
    return success();
  }
};

template <typename SelectOp>
struct DropUnusedIndices : OpRewritePattern<SelectOp> {
  using OpRewritePattern<SelectOp>::OpRewritePattern;

  LogicalResult matchAndRewrite(SelectOp op,
                                PatternRewriter &rewriter) const override {
    if (!op.getIndices() || !op.getIndices().use_empty())
      return rewriter.notifyMatchFailure(op, "has no unused indices");
    auto valuesOnly =
        SelectOp::create(rewriter, op.getLoc(), op.getOutput().getType(),
                         op->getOperands(), op->getAttrs());
    valuesOnly.removeIndexSpaceAttr();
    rewriter.replaceAllUsesWith(op.getOutput(), valuesOnly.getOutput());
    rewriter.eraseOp(op);
    return success();
  }
};

/// PyTorch states a 1-D unpool as a 2-D one whose last axis has size 1. The
/// reshapes around that would keep transposes from cancelling.
struct DropUnitAxis : OpRewritePattern<UnpoolOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(UnpoolOp op,
                                PatternRewriter &rewriter) const override {
    RankedTensorType type = op.getType();
    int64_t last = type.getRank() - 1;
    auto values = op.getInput().getDefiningOp<tensor::ExpandShapeOp>();
    auto indices = op.getIndices().getDefiningOp<tensor::ExpandShapeOp>();
    auto appendsUnit = [&](tensor::ExpandShapeOp expand) {
      return expand && expand.getSrcType().getRank() == last &&
             expand.getResultType().getDimSize(last) == 1 &&
             expand.getReassociationIndices().back().size() == 2;
    };
    if (op.getAxes().size() < 2 || type.getDimSize(last) != 1 ||
        !appendsUnit(values) || !appendsUnit(indices))
      return rewriter.notifyMatchFailure(op, "has no appended axis of size 1");

    auto withoutLast = [&](ArrayRef<int64_t> dims) {
      return llvm::filter_to_vector(dims,
                                    [&](int64_t dim) { return dim != last; });
    };
    Value narrow = UnpoolOp::create(
        rewriter, op.getLoc(), type.clone(type.getShape().drop_back()),
        values.getSrc(), indices.getSrc(), op.getSizes(),
        withoutLast(op.getAxes()),
        IndexSpaceAttr::get(op.getContext(),
                            withoutLast(op.getIndexSpace().getDims())));
    rewriter.replaceOpWithNewOp<tensor::ExpandShapeOp>(
        op, type, narrow, values.getReassociationIndices());
    return success();
  }
};

} // namespace

void pooling::detail::populateSimplificationPatterns(
    RewritePatternSet &patterns) {
  patterns.add<DropUnusedIndices<MaxOp>, DropUnusedIndices<MinOp>, DropUnitAxis,
               NormalizeGeometry, RemoveIdentity>(patterns.getContext());
}
