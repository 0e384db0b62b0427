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

#include "TosaPools.h"

#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Dialect/IR/Schedule.h"
#include "pooling/Dialect/IR/Windows.h"
#include "pooling/Window/SizeList.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Remarks.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/Support/FormatVariadic.h"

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

//===----------------------------------------------------------------------===//
// Obstacles
//===----------------------------------------------------------------------===//

template <typename TosaOp>
static std::optional<Obstacle> findObstacleOfAnyPool(TosaOp op) {
  for (Value tensor : {op.getInput(), op.getOutput()})
    if (auto type =
            dyn_cast<quant::QuantizedType>(getElementTypeOrSelf(tensor)))
      return Obstacle{llvm::formatv(
          "has the quantized element type {0}; pool its storage type {1} "
          "instead",
          Type(type), type.getStorageType())};

  // An abandoned error still converts to failure, which an empty one does not.
  auto emitNothing = [&] {
    InFlightDiagnostic error = emitError(op.getLoc());
    error.abandon();
    return error;
  };
  FailureOr<SmallVector<int64_t>> shape =
      inferPooledShape(emitNothing, getNHWCType(op.getInput()).getShape(),
                       kNHWCAxes, getSlidingWindow(op));
  if (failed(shape))
    return Obstacle{llvm::formatv("has windows that do not fit its input {0}",
                                  op.getInput().getType())};
  // TOSA's verifier compares neither batches nor channels.
  RankedTensorType result = getNHWCType(op.getOutput());
  if (failed(verifyCompatibleShape(*shape, result.getShape())))
    return Obstacle{llvm::formatv(
        "has the result type {0}, but pooling its input gives {1}", result,
        result.clone(*shape))};
  return std::nullopt;
}

static std::optional<Obstacle> findObstacleOf(tosa::MaxPool2dOp op) {
  if (std::optional<Obstacle> obstacle = findObstacleOfAnyPool(op))
    return obstacle;
  Type type = getElementTypeOrSelf(op.getInput());
  if (type == getElementTypeOrSelf(op.getOutput()) &&
      (isPoolableFloat(type) || isNarrowInteger(type) || type.isInteger(32)))
    return std::nullopt;
  return Obstacle{
      llvm::formatv("has the element type {0}, but a maximum takes f64, f32, "
                    "f16, bf16, or integers of 8, 16 or 32 bits",
                    type),
      /*lowersUpstream=*/type.isInteger()};
}

static std::optional<Obstacle> findObstacleOf(tosa::AvgPool2dOp op) {
  if (std::optional<Obstacle> obstacle = findObstacleOfAnyPool(op))
    return obstacle;
  if (!getConstantZeroPoint(op.getInputZp()))
    return Obstacle{"has an input zero point that is not a constant"};
  if (!getConstantZeroPoint(op.getOutputZp()))
    return Obstacle{"has an output zero point that is not a constant"};

  Type from = getElementTypeOrSelf(op.getInput());
  Type to = getElementTypeOrSelf(op.getOutput());
  // A sum of wider integers would wrap around in TOSA's i32.
  if ((isNarrowInteger(from) && isNarrowInteger(to)) ||
      (isPoolableFloat(from) && from == to && op.getAccType().isFloat()))
    return std::nullopt;
  auto isWide = [](Type type) {
    return type.isInteger() && type.getIntOrFloatBitWidth() > 32;
  };
  return Obstacle{
      llvm::formatv("averages {0} to {1} in {2}, but an average takes integers "
                    "of 8 or 16 bits, or keeps one of f64, f32, f16 and bf16",
                    from, to, op.getAccType()),
      /*lowersUpstream=*/!isWide(from) && !isWide(to)};
}

std::optional<Obstacle> pooling::findObstacle(Operation *pool) {
  if (auto max = dyn_cast<tosa::MaxPool2dOp>(pool))
    return findObstacleOf(max);
  return findObstacleOf(cast<tosa::AvgPool2dOp>(pool));
}

//===----------------------------------------------------------------------===//
// Conversion
//===----------------------------------------------------------------------===//

/// Replaces `op` by a `PoolOp` over the same windows, whose other attributes
/// are in `properties`.
template <typename PoolOp, typename TosaOp>
static void replaceWithPool(PatternRewriter &rewriter, TosaOp op,
                            typename PoolOp::Properties properties) {
  properties.axes = rewriter.getDenseI64ArrayAttr(kNHWCAxes);
  properties.window = getSlidingWindow(op);
  auto castTo = [&](Type type, Value tensor) -> Value {
    if (tensor.getType() == type)
      return tensor;
    return tensor::CastOp::create(rewriter, op.getLoc(), type, tensor);
  };
  auto pool = PoolOp::create(
      rewriter, op.getLoc(), TypeRange(getNHWCType(op.getOutput())),
      castTo(getNHWCType(op.getInput()), op.getInput()), properties);
  copySchedule(op, pool);
  rewriter.replaceOp(op, castTo(op.getType(), pool.getOutput()));
}

namespace {
struct ConvertMaxPool2d : OpRewritePattern<tosa::MaxPool2dOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(tosa::MaxPool2dOp op,
                                PatternRewriter &rewriter) const override {
    if (std::optional<Obstacle> obstacle = findObstacleOf(op))
      return rewriter.notifyMatchFailure(op, obstacle->reason);

    MaxOp::Properties properties;
    if (getElementTypeOrSelf(op.getInput()).isFloat() &&
        op.getNanMode() == tosa::NanPropagationMode::IGNORE)
      properties.nan = NanModeAttr::get(getContext(), NanMode::Ignore);
    replaceWithPool<MaxOp>(rewriter, op, properties);
    return success();
  }
};

struct ConvertAvgPool2d : OpRewritePattern<tosa::AvgPool2dOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(tosa::AvgPool2dOp op,
                                PatternRewriter &rewriter) const override {
    if (std::optional<Obstacle> obstacle = findObstacleOf(op))
      return rewriter.notifyMatchFailure(op, obstacle->reason);

    Type type = getElementTypeOrSelf(op.getInput());
    AvgOp::Properties properties;
    if (type.isInteger()) {
      // These are TOSA's `reciprocal_scale` and `apply_scale_32`.
      properties.rescale = RescaleAttr::get(
          getContext(), /*scale=*/nullptr,
          getConstantZeroPoint(op.getInputZp()).value_or(0),
          getConstantZeroPoint(op.getOutputZp()).value_or(0),
          IntegerRounding::HalfUp, Division::Fixed30, /*round_last=*/false);
    } else if (type.isF64() || !op.getAccType().isF32()) {
      properties.acc_type = op.getAccTypeAttr();
    }

    SetVector<Operation *> constants;
    constants.insert(op.getInputZp().getDefiningOp());
    constants.insert(op.getOutputZp().getDefiningOp());
    replaceWithPool<AvgOp>(rewriter, op, properties);
    for (Operation *constant : constants)
      if (constant->use_empty())
        rewriter.eraseOp(constant);
    return success();
  }
};
} // namespace

void pooling::populateTosaToPoolingPatterns(RewritePatternSet &patterns) {
  patterns.add<ConvertAvgPool2d, ConvertMaxPool2d>(patterns.getContext());
}

SmallVector<Operation *> pooling::getTosaPools(Operation *root) {
  SmallVector<Operation *> pools;
  root->walk([&](Operation *op) {
    if (isa<tosa::AvgPool2dOp, tosa::MaxPool2dOp>(op))
      pools.push_back(op);
  });
  return pools;
}

LogicalResult pooling::convertTosaPools(Operation *root) {
  RewritePatternSet patterns(root->getContext());
  populateTosaToPoolingPatterns(patterns);
  // The driver would otherwise go on to fold the ops around the pools.
  return applyOpPatternsGreedily(getTosaPools(root), std::move(patterns),
                                 GreedyRewriteConfig().setStrictness(
                                     GreedyRewriteStrictness::ExistingOps));
}

LogicalResult pooling::checkHasNoSchedule(Operation *pool,
                                          const Obstacle &obstacle) {
  if (!hasSchedule(pool))
    return success();
  return pool->emitOpError("cannot take its schedule, because it ")
         << obstacle.reason;
}

/// A pool that misses our code generation is mentioned even if nobody asks.
static void reportNotConverted(Operation *pool, const Obstacle &obstacle) {
  auto function = pool->getParentOfType<FunctionOpInterface>();
  remark::RemarkOpts options =
      remark::RemarkOpts::name("NotConverted")
          .category(PoolingDialect::getDialectNamespace())
          .function(function ? function.getName() : "");
  if (auto missed = remark::missed(pool->getLoc(), options))
    missed << remark::reason("it {0}", obstacle.reason);
  else
    emitRemark(pool->getLoc(), "this pool is not converted: it ")
        << obstacle.reason;
}

namespace {
struct ConvertTosaToPoolingPass
    : pooling::impl::ConvertTosaToPoolingPassBase<ConvertTosaToPoolingPass> {
  void runOnOperation() override {
    if (failed(convertTosaPools(getOperation())))
      return signalPassFailure();
    for (Operation *pool : getTosaPools(getOperation())) {
      std::optional<Obstacle> obstacle = findObstacle(pool);
      if (obstacle && failed(checkHasNoSchedule(pool, *obstacle)))
        signalPassFailure();
      else if (obstacle)
        reportNotConverted(pool, *obstacle);
    }
  }
};
} // namespace
