//===- TosaToPooling.cpp - TOSA's pools as pooling ops --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The results are those of the TOSA 1.0 specification. Upstream's own lowering
// departs from it for maxima of only -inf or of only ignored NaN.
//
//===----------------------------------------------------------------------===//

#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Dialect/IR/Windows.h"
#include "pooling/Window/SizeList.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/APSInt.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CONVERTTOSATOPOOLINGPASS
#include "pooling/Conversion/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// TOSA pools H and W of an NHWC tensor.
constexpr int64_t kNHWCRank = 4;
constexpr int64_t kNHWCAxes[] = {1, 2};

static bool isPoolableFloat(Type type) {
  return isa<Float64Type, Float32Type, Float16Type, BFloat16Type>(type);
}

static bool isNarrowInteger(Type type) {
  return type.isInteger(8) || type.isInteger(16);
}

/// TOSA allows unranked tensors, and the pooling dialect does not.
static RankedTensorType getNHWCType(Value tensor) {
  if (auto ranked = dyn_cast<RankedTensorType>(tensor.getType()))
    return ranked;
  return RankedTensorType::get(
      SmallVector<int64_t>(kNHWCRank, ShapedType::kDynamic),
      getElementTypeOrSelf(tensor));
}

template <typename TosaOp>
static SlidingAttr getSlidingWindow(TosaOp op) {
  // Top, bottom, left, right.
  ArrayRef<int64_t> pad = op.getPad();
  return SlidingAttr::get(
      op.getContext(), op.getKernel(), omitIfAll(1, op.getStride()),
      /*dilation=*/{}, /*low=*/omitIfAll(0, {pad[0], pad[2]}),
      /*high=*/omitIfAll(0, {pad[1], pad[3]}), Padding::Explicit,
      Rounding::Floor);
}

/// Replaces `op` by a `PoolOp` over the same windows, whose other attributes
/// are in `properties`.
template <typename PoolOp, typename TosaOp>
static LogicalResult replaceWithPool(PatternRewriter &rewriter, TosaOp op,
                                     typename PoolOp::Properties properties) {
  properties.axes = rewriter.getDenseI64ArrayAttr(kNHWCAxes);
  properties.window = getSlidingWindow(op);
  RankedTensorType inputType = getNHWCType(op.getInput());
  RankedTensorType outputType = getNHWCType(op.getOutput());
  // TOSA's verifier compares neither batches nor channels.
  FailureOr<SmallVector<int64_t>> shape =
      inferPooledShape([] { return InFlightDiagnostic(); },
                       inputType.getShape(), kNHWCAxes, properties.window);
  if (failed(shape) ||
      failed(verifyCompatibleShape(*shape, outputType.getShape())))
    return rewriter.notifyMatchFailure(op, "has shapes that no pool has");

  auto castTo = [&](Type type, Value tensor) -> Value {
    if (tensor.getType() == type)
      return tensor;
    return tensor::CastOp::create(rewriter, op.getLoc(), type, tensor);
  };
  auto pool = PoolOp::create(rewriter, op.getLoc(), TypeRange(outputType),
                             castTo(inputType, op.getInput()), properties);
  rewriter.replaceOp(op, castTo(op.getType(), pool.getOutput()));
  return success();
}

/// Returns a zero point that is a constant. TOSA allows only 0 for floats.
static std::optional<int64_t> getConstantZeroPoint(Value zeroPoint) {
  if (matchPattern(zeroPoint, m_AnyZeroFloat()))
    return 0;
  APInt value;
  if (!matchPattern(zeroPoint, m_ConstantInt(&value)))
    return std::nullopt;
  bool isUnsigned = getElementTypeOrSelf(zeroPoint).isUnsignedInteger();
  return APSInt(value, isUnsigned).tryExtValue();
}

namespace {
struct ConvertMaxPool2d : OpRewritePattern<tosa::MaxPool2dOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(tosa::MaxPool2dOp op,
                                PatternRewriter &rewriter) const override {
    Type type = getElementTypeOrSelf(op.getInput());
    if (type != getElementTypeOrSelf(op.getOutput()) ||
        !(isPoolableFloat(type) || isNarrowInteger(type) || type.isInteger(32)))
      return rewriter.notifyMatchFailure(op, "has a type that no pool takes");

    MaxOp::Properties properties;
    if (type.isFloat() && op.getNanMode() == tosa::NanPropagationMode::IGNORE)
      properties.nan = NanModeAttr::get(getContext(), NanMode::Ignore);
    return replaceWithPool<MaxOp>(rewriter, op, properties);
  }
};

struct ConvertAvgPool2d : OpRewritePattern<tosa::AvgPool2dOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(tosa::AvgPool2dOp op,
                                PatternRewriter &rewriter) const override {
    std::optional<int64_t> inputZero = getConstantZeroPoint(op.getInputZp());
    std::optional<int64_t> outputZero = getConstantZeroPoint(op.getOutputZp());
    if (!inputZero || !outputZero)
      return rewriter.notifyMatchFailure(op, "a zero point is not constant");

    Type from = getElementTypeOrSelf(op.getInput());
    Type to = getElementTypeOrSelf(op.getOutput());
    Type accumulator = op.getAccType();
    AvgOp::Properties properties;
    // A sum of wider integers would wrap around in TOSA's i32.
    if (isNarrowInteger(from) && isNarrowInteger(to)) {
      // These are TOSA's `reciprocal_scale` and `apply_scale_32`.
      properties.rescale = RescaleAttr::get(
          getContext(), /*scale=*/nullptr, *inputZero, *outputZero,
          IntegerRounding::HalfUp, Division::Fixed30, /*round_last=*/false);
    } else if (isPoolableFloat(from) && from == to && accumulator.isFloat()) {
      if (from.isF64() || !accumulator.isF32())
        properties.acc_type = op.getAccTypeAttr();
    } else {
      return rewriter.notifyMatchFailure(op, "has types that no pool takes");
    }

    SetVector<Operation *> constants;
    constants.insert(op.getInputZp().getDefiningOp());
    constants.insert(op.getOutputZp().getDefiningOp());
    if (failed(replaceWithPool<AvgOp>(rewriter, op, properties)))
      return failure();
    for (Operation *constant : constants)
      if (constant->use_empty())
        rewriter.eraseOp(constant);
    return success();
  }
};

struct ConvertTosaToPoolingPass
    : pooling::impl::ConvertTosaToPoolingPassBase<ConvertTosaToPoolingPass> {
  void runOnOperation() override {
    SmallVector<Operation *> pools;
    getOperation()->walk([&](Operation *op) {
      if (isa<tosa::AvgPool2dOp, tosa::MaxPool2dOp>(op))
        pools.push_back(op);
    });
    RewritePatternSet patterns(&getContext());
    populateTosaToPoolingPatterns(patterns);
    // The driver would otherwise go on to fold the ops around the pools.
    if (failed(
            applyOpPatternsGreedily(pools, std::move(patterns),
                                    GreedyRewriteConfig().setStrictness(
                                        GreedyRewriteStrictness::ExistingOps))))
      signalPassFailure();
  }
};
} // namespace

void pooling::populateTosaToPoolingPatterns(RewritePatternSet &patterns) {
  patterns.add<ConvertAvgPool2d, ConvertMaxPool2d>(patterns.getContext());
}
