//===- Pads.cpp - Fold tensor.pad into a pool -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Geometry.h"
#include "Patterns.h"

#include "pooling/Dialect/IR/ElementTypes.h"
#include "pooling/Window/BorderPad.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

/// Whether a tap of `value` adds as little to `op` as no tap at all.
static bool isNeutral(PoolOpInterface op, double value) {
  if (auto lp = dyn_cast<LpOp>(*op))
    return value == 0 && lp.getPAttr().getValueAsDouble() > 0;
  if (isa<AvgOp, SumOp>(op)) {
    RescaleAttr rescale = op.getRescaleAttr();
    return value ==
           static_cast<double>(rescale ? rescale.getInputZeroPoint() : 0);
  }

  bool isMax = isa<MaxOp>(op);
  Type type = getElementTypeOrSelf(op.getInput());
  if (type.isInteger()) {
    auto [least, greatest] = getIntegerRange(type);
    return value == static_cast<double>(isMax ? least : greatest);
  }
  // Even an infinity would replace an ignored NaN.
  if (op.getNan() == NanMode::Ignore)
    return std::isnan(value);
  if (op.getAbs())
    return isMax ? value == 0 : std::isinf(value);
  return std::isinf(value) && (value < 0) == isMax;
}

/// Whether `pad` adds constant amounts, and only along `axes`.
static bool padsOnly(tensor::PadOp pad, ArrayRef<int64_t> axes) {
  for (auto [dim, before, after] :
       llvm::enumerate(pad.getMixedLowPad(), pad.getMixedHighPad())) {
    int64_t low = getConstantIntValue(before).value_or(-1);
    int64_t high = getConstantIntValue(after).value_or(-1);
    bool isPooled = llvm::is_contained(axes, static_cast<int64_t>(dim));
    if (low < 0 || high < 0 || (!isPooled && (low > 0 || high > 0)))
      return false;
  }
  return true;
}

/// Returns whether `op` would gain nothing from the cells that `pad` adds.
static bool addsNeutralCells(tensor::PadOp pad, PoolOpInterface op) {
  Value padding = pad.getConstantPaddingValue();
  std::optional<double> value =
      padding ? getUniformValue(padding, padding.getType()) : std::nullopt;
  return value && isNeutral(op, *value);
}

namespace {
struct FoldPad : OpInterfaceRewritePattern<PoolOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(PoolOpInterface op,
                                PatternRewriter &rewriter) const override {
    auto pad = op.getInput().getDefiningOp<tensor::PadOp>();
    if (!pad || pad.getNofold() || !padsOnly(pad, op.getAxes()))
      return rewriter.notifyMatchFailure(op, "no static pad of pooled axes");
    Border border = matchBorderPad(pad);
    if (IndexSpaceAttr space = op.getIndexSpaceAttr();
        space && (border == Border::None || !space.isWithinWindow()))
      return rewriter.notifyMatchFailure(op, "indices count the padding");
    if (border == Border::None && !addsNeutralCells(pad, op))
      return rewriter.notifyMatchFailure(op, "the padding changes the result");
    FailureOr<ExplicitAxes> axes = getExplicitAxes(op);
    if (failed(axes))
      return rewriter.notifyMatchFailure(op, "windows are not explicit");

    for (auto [dim, axis] : llvm::zip_equal(op.getAxes(), *axes)) {
      Index low = *getConstantIntValue(pad.getMixedLowPad()[dim]);
      Index high = *getConstantIntValue(pad.getMixedHighPad()[dim]);
      WindowAxis &windows = axis.windows;
      if (windows.hasBorder() ||
          (border != Border::None && !(windows.low + windows.high).is(0)))
        return rewriter.notifyMatchFailure(op, "would mix a border and pads");
      windows.border = border;
      windows.inputSize = pad.getSourceType().getDimSize(dim);
      windows = windows.padded(windows.low + low, windows.high + high);
      axis.countedLow = axis.countedLow + low;
      axis.countedHigh = axis.countedHigh + high;

      // An empty axis may be padded and then pooled, but not pooled as it is.
      bool mayBeEmpty = windows.inputSize.getConstant().value_or(0) == 0;
      bool fitsInPads =
          min(windows.low + windows.high - windows.extent(), 0).is(0);
      if (mayBeEmpty && fitsInPads && !(low + high).is(0) &&
          border == Border::None)
        return rewriter.notifyMatchFailure(op, "may pool nothing but padding");
    }
    FailureOr<Geometry> geometry = Geometry::getCanonical(op, *axes);
    if (failed(geometry) ||
        !geometry->connects(pad.getSource(), op.getAxes(), op.getOutput()))
      return rewriter.notifyMatchFailure(op, "would be invalid");

    rewriter.modifyOpInPlace(op, [&] {
      op.getInputMutable().set(pad.getSource());
      geometry->applyTo(op);
    });
    return success();
  }
};
} // namespace

void pooling::detail::populatePadPatterns(RewritePatternSet &patterns) {
  patterns.add<FoldPad>(patterns.getContext());
}
