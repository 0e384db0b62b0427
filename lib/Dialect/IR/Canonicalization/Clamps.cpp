//===- Clamps.cpp - Fuse a following clamp into a pool --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

/// Follows `tensor` through ops that only move its elements, as long as nothing
/// else reads them.
static Value skipRearrangements(Value tensor) {
  Operation *reader = getOnlyReader(tensor);
  bool rearranges =
      isa_and_present<linalg::TransposeOp, tensor::CastOp,
                      tensor::CollapseShapeOp, tensor::ExpandShapeOp>(reader) ||
      isSignednessCast(reader);
  return rearranges && reader->getOperand(0) == tensor
             ? skipRearrangements(reader->getResult(0))
             : tensor;
}

/// Whether `op` is a max or min that orders values of `type` as a clamp does.
static bool isExtremum(Operation *op, Type type) {
  if (type.isUnsignedInteger())
    return isa<arith::MaxUIOp, arith::MinUIOp>(op);
  // These replace a NaN by the bound, where a clamp keeps it.
  if (isa<arith::MaxNumFOp, arith::MinNumFOp>(op))
    return arith::bitEnumContainsAll(cast<arith::ArithFastMathInterface>(op)
                                         .getFastMathFlagsAttr()
                                         .getValue(),
                                     arith::FastMathFlags::nnan);
  return isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxSIOp,
             arith::MinSIOp>(op);
}

/// Returns the clamp that equals `clamp` followed by a max or min with `bound`.
static ClampAttr compose(Builder &builder, ClampAttr clamp, bool isMax,
                         double bound) {
  auto apply = [&](FloatAttr old, bool isSetIfAbsent) -> FloatAttr {
    if (!old)
      return isSetIfAbsent ? builder.getF64FloatAttr(bound) : FloatAttr();
    double value = old.getValueAsDouble();
    return builder.getF64FloatAttr(isMax ? std::max(value, bound)
                                         : std::min(value, bound));
  };
  return ClampAttr::get(builder.getContext(),
                        apply(clamp ? clamp.getMin() : nullptr, isMax),
                        apply(clamp ? clamp.getMax() : nullptr, !isMax));
}

namespace {
struct FuseClamp : OpInterfaceRewritePattern<PoolOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(PoolOpInterface op,
                                PatternRewriter &rewriter) const override {
    Type type = getElementTypeOrSelf(op.getOutput());
    Value pooled = skipRearrangements(op.getOutput());
    Operation *extremum = getOnlyReader(pooled);
    if (!extremum || !isExtremum(extremum, type))
      return rewriter.notifyMatchFailure(op, "is not read by a clamp alone");
    Value other = extremum->getOperand(extremum->getOperand(0) == pooled);
    std::optional<double> bound = getUniformValue(other, type);
    if (!bound || std::isnan(*bound))
      return rewriter.notifyMatchFailure(op, "the bound is not one number");

    bool isMax = isa<arith::MaximumFOp, arith::MaxNumFOp, arith::MaxSIOp,
                     arith::MaxUIOp>(extremum);
    rewriter.modifyOpInPlace(op, [&] {
      op.setClampAttr(compose(rewriter, op.getClampAttr(), isMax, *bound));
    });
    rewriter.replaceOp(extremum, pooled);
    return success();
  }
};
} // namespace

void pooling::detail::populateClampPatterns(RewritePatternSet &patterns) {
  patterns.add<FuseClamp>(patterns.getContext());
}
