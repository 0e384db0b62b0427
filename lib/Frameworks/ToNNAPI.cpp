//===- ToNNAPI.cpp - From a pooling op back to NNAPI's operands -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include "pooling/Dialect/IR/ElementTypes.h"
#include "pooling/Dialect/IR/Windows.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;
using namespace mlir::pooling::frameworks::nnapi;

namespace {
/// Floor-rounded windows along the height or the width.
struct ExplicitAxis {
  int64_t filter = 1, stride = 1, before = 0, after = 0;
};
} // namespace

static ExplicitAxis getExplicitAxis(Requirements &needs, Attribute window,
                                    const WindowAxis &axis, int64_t dim) {
  std::optional<int64_t> size = axis.inputSize.getConstant();
  if (axis.isAdaptive()) {
    int64_t outputs = axis.outputSize.getStatic();
    if (!needs.require(size && *size % outputs == 0,
                       "the adaptive windows along axis {0} are not known to "
                       "divide it evenly",
                       dim))
      return {};
    return {*size / outputs, *size / outputs};
  }
  needs.require(axis.dilation == 1 || axis.kernel.is(1),
                "it has no dilation, but that along axis {0} is {1}", dim,
                axis.dilation);
  needs.require(!axis.hasBorder(), "it has no {0} border",
                stringifyEnum(axis.border));

  // Rounding up is rounding down with a longer end pad.
  Index after = axis.high;
  auto sliding = dyn_cast<SlidingAttr>(window);
  if (size)
    after = max(axis.highReach(), 0);
  else if (sliding && sliding.getRounding() != Rounding::Floor)
    after = after + (axis.stride - 1);
  if (!needs.require(axis.kernel.getConstant() && axis.low.getConstant() &&
                         after.getConstant(),
                     "the window depends on the dynamic size of axis {0}", dim))
    return {};
  return {axis.kernel.getStatic(), axis.stride, axis.low.getStatic(),
          after.getStatic()};
}

/// Whether the divisor of `op` is the number of valid taps in every window.
static bool countsValidTaps(PoolOpInterface op, ArrayRef<WindowAxis> axes,
                            ArrayRef<ExplicitAxis> explicitAxes) {
  DivisorAttr divisor = op.getDivisorAttr();
  bool isConstant = divisor && divisor.getKind() == DivisorKind::Constant;
  Index taps = 1;
  for (auto [number, axis, pads] : llvm::enumerate(axes, explicitAxes)) {
    auto [low, high] = getCountedPads(divisor, axis, number);
    if ((pads.before != 0 && (isConstant || !low.is(0))) ||
        (pads.after != 0 && (isConstant || !high.is(0))))
      return false;
    taps = taps * pads.filter;
  }
  return !isConstant || taps.is(divisor.getValue());
}

/// Whether `op` keeps the quantization of its input and, if it averages, rounds
/// the mean of the raw codes half away from zero.
static bool roundsLikeNNAPI(PoolOpInterface op) {
  RescaleAttr rescale = op.getRescaleAttr();
  if (!rescale)
    return isa<MaxOp>(op);
  Type type = getElementTypeOrSelf(op.getInput());
  if (type != getElementTypeOrSelf(op.getOutput()) ||
      (rescale.getScale() && rescale.getScale().getValueAsDouble() != 1) ||
      rescale.getInputZeroPoint() != rescale.getOutputZeroPoint())
    return false;
  if (isa<MaxOp>(op))
    return true;
  if (rescale.getDivision() != Division::Exact)
    return false;
  bool roundsRawMean =
      rescale.getInputZeroPoint() == 0 || rescale.getRoundLast();
  switch (rescale.getRounding()) {
  case IntegerRounding::HalfAway:
    return roundsRawMean;
  case IntegerRounding::HalfUp:
    return type.isUnsignedInteger();
  case IntegerRounding::BiasTrunc:
    return type.isUnsignedInteger() && roundsRawMean;
  default:
    return false;
  }
}

static OperationCode getOperation(Requirements &needs, PoolOpInterface op) {
  if (auto lp = dyn_cast<LpOp>(*op)) {
    needs.require(lp.getP().isExactlyValue(2), "it has only L2, but p is {0}",
                  lp.getP().convertToDouble());
    needs.require(lp.getDivisor() && !lp.getScaled(),
                  "its L2 is the root of a mean, not of a sum");
    return OperationCode::L2Pool2d;
  }
  needs.require(isa<MaxOp, AvgOp>(op), "it has no {0} pool",
                op->getName().stripDialect());
  needs.require(!op.getAbs(), "it takes no magnitudes");
  needs.require(!op.getIndexSpaceAttr(), "it returns no indices");
  return isa<AvgOp>(op) ? OperationCode::AveragePool2d
                        : OperationCode::MaxPool2d;
}

/// Returns the bounds that a result of `type` has under `clamp`.
static std::pair<double, double> getBounds(ClampAttr clamp, Type type) {
  std::pair<double, double> bounds(-INFINITY, INFINITY);
  if (type.isInteger())
    bounds = getIntegerRange(type);
  if (clamp && clamp.getMin())
    bounds.first = clamp.getMin().getValueAsDouble();
  if (clamp && clamp.getMax())
    bounds.second = clamp.getMax().getValueAsDouble();
  if (type.isInteger())
    return bounds;
  // These stand for the start value of a framework, not for an activation.
  double greatest = getGreatestFinite(type);
  if (bounds.first == -greatest || bounds.first == kMnnStartValue)
    bounds.first = -INFINITY;
  if (bounds.second == greatest)
    bounds.second = INFINITY;
  return bounds;
}

static FuseCode getFuseCode(Requirements &needs, PoolOpInterface op,
                            Quantization quantization) {
  Type type = getElementTypeOrSelf(op.getOutput());
  for (auto [code, activation] :
       {std::pair(FuseCode::None, Activation::None),
        std::pair(FuseCode::Relu, Activation::Relu),
        std::pair(FuseCode::Relu1, Activation::Relu1),
        std::pair(FuseCode::Relu6, Activation::Relu6)})
    if (getBounds(op.getClampAttr(), type) ==
        getBounds(getClamp(activation, type, quantization), type))
      return code;
  needs.require(false, "no fuse code stands for {0}", op.getClampAttr());
  return FuseCode::None;
}

llvm::Expected<ExplicitPool>
nnapi::fromOp(PoolOpInterface op, std::optional<Quantization> quantization) {
  Requirements needs("NNAPI cannot express this pool");
  RankedTensorType type = op.getInput().getType();
  ArrayRef<int64_t> dims = op.getAxes();
  ExplicitPool pool;
  pool.operation = getOperation(needs, op);
  pool.useNchw = dims.back() == 3;
  pool.quantization.input = quantization;
  int64_t heightDim = pool.useNchw ? 2 : 1;
  needs.require(type.getRank() == 4 && dims.front() >= heightDim,
                "it pools the height and width of NHWC or NCHW, not axes {0} "
                "of rank {1}",
                formatSizes(dims), type.getRank());
  needs.require(!op.getSamples(), "it has no fractional windows");
  if (!needs.isValid())
    return needs.getError();

  SmallVector<WindowAxis, 3> axes = getStaticWindowAxes(op);
  SmallVector<ExplicitAxis> explicitAxes;
  ExplicitAxis height, width;
  for (auto [dim, axis] : llvm::zip_equal(dims, axes)) {
    explicitAxes.push_back(getExplicitAxis(needs, op.getWindow(), axis, dim));
    (dim == heightDim ? height : width) = explicitAxes.back();
  }
  pool.paddingLeft = width.before;
  pool.paddingRight = width.after;
  pool.paddingTop = height.before;
  pool.paddingBottom = height.after;
  pool.strideWidth = width.stride;
  pool.strideHeight = height.stride;
  pool.filterWidth = width.filter;
  pool.filterHeight = height.filter;
  needs.require(countsValidTaps(op, axes, explicitAxes),
                "it divides by the number of valid taps, unlike {0}",
                op.getDivisorAttr());
  if (!needs.isValid())
    return needs.getError();

  // The limits on pads, types and quantizations are those of the way in.
  if (llvm::Error error = validate(type, pool))
    return std::move(error);
  needs.require(!type.getElementType().isInteger() || roundsLikeNNAPI(op),
                "it keeps the quantization and rounds the mean of the raw "
                "codes half away from zero");
  pool.fuseCode = getFuseCode(needs, op, quantization.value_or(Quantization()));
  if (!needs.isValid())
    return needs.getError();
  return pool;
}

std::array<int32_t, 10> ExplicitPool::getOperands() const {
  auto narrow = [](auto value) { return static_cast<int32_t>(value); };
  return {narrow(paddingLeft),   narrow(paddingRight), narrow(paddingTop),
          narrow(paddingBottom), narrow(strideWidth),  narrow(strideHeight),
          narrow(filterWidth),   narrow(filterHeight), narrow(fuseCode),
          narrow(useNchw)};
}
