//===- ACL.cpp - Arm Compute Library --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Element.h"
#include "Planner.h"

#include "pooling/Dialect/IR/ElementTypes.h"
#include "pooling/Dialect/IR/Windows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>
#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

static bool isPadded(const acl::PadStrideInfo &steps) {
  return steps.padLeft || steps.padRight || steps.padTop || steps.padBottom;
}

/// Whether `NEPoolingLayer` takes its assembly kernels, as it does wherever
/// they accept the layer.
static bool usesAssembly(const acl::PoolingLayer &layer, Type type,
                         bool requantizes) {
  const acl::PoolingLayerInfo &info = layer.poolInfo;
  const acl::PadStrideInfo &steps = info.padStrideInfo;
  if (layer.backend != acl::Backend::Neon || info.dataLayout != Format::NHWC ||
      info.poolType == acl::PoolingType::L2 || layer.hasIndices ||
      layer.indicesType)
    return false;
  if (requantizes)
    return info.poolType == acl::PoolingType::Max;
  if (info.excludePadding || !isPadded(steps))
    return true;
  return !type.isUnsignedInteger() &&
         (info.isGlobalPooling ||
          (std::max(steps.padLeft, steps.padRight) < info.poolSize.width &&
           std::max(steps.padTop, steps.padBottom) < info.poolSize.height));
}

static void planWindow(Planner &planner, const acl::PoolingLayer &layer) {
  const acl::PoolingLayerInfo &info = layer.poolInfo;
  const acl::PadStrideInfo &steps = info.padStrideInfo;
  Sliding window;
  window.stride = {planner.getScalar("stride_y", steps.strideY, 1),
                   planner.getScalar("stride_x", steps.strideX, 1)};
  window.low = {planner.getScalar("pad_top", steps.padTop, 0),
                planner.getScalar("pad_left", steps.padLeft, 0)};
  window.high = {planner.getScalar("pad_bottom", steps.padBottom, 0),
                 planner.getScalar("pad_right", steps.padRight, 0)};
  if (steps.round == acl::DimensionRoundingType::Ceil)
    window.rounding = Rounding::Ceil;

  if (info.isGlobalPooling)
    return planner.setInputSizedKernel(window);

  window.kernel = {
      planner.getScalar("pool_size.height", info.poolSize.height, 1),
      planner.getScalar("pool_size.width", info.poolSize.width, 1)};
  if (!info.excludePadding &&
      (layer.backend != acl::Backend::Neon || planner.isQuantized()))
    planner.requirePadsWithinKernel(window);
  planner.setWindow(window);
}

static DivisorKind getDivisor(const acl::PoolingLayer &layer) {
  if (layer.poolInfo.excludePadding)
    return DivisorKind::Valid;
  if (layer.backend == acl::Backend::Neon)
    return DivisorKind::Padded;
  return layer.poolInfo.dataLayout == Format::NHWC ? DivisorKind::Kernel
                                                   : DivisorKind::Mirrored;
}

static void planIndices(Planner &planner, const acl::PoolingLayer &layer) {
  const acl::PoolingLayerInfo &info = layer.poolInfo;
  planner.require(info.poolType == acl::PoolingType::Max,
                  "only MAX returns indices");
  planner.require(!planner.isQuantized(), "indices need floats, not {0}",
                  planner.getElementType());
  // The OpenCL kernels do not read the flag.
  bool isWithinWindow =
      info.useKernelIndices && layer.backend == acl::Backend::Neon;
  bool isSliding = isa<SlidingAttr>(planner.plan.window);
  if (isWithinWindow)
    planner.require(info.dataLayout == Format::NHWC,
                    "use_kernel_indices needs NHWC");
  else if (info.isGlobalPooling)
    planner.require(layer.backend == acl::Backend::Neon &&
                        planner.getStaticSizes("a global pool with indices") ==
                            Sizes(2, 2),
                    "source indices need a 2x2 pool, not a global one");
  else
    planner.require(info.poolSize.width == 2 && info.poolSize.height == 2,
                    "source indices need a 2x2 pool, but it is {0}x{1}",
                    info.poolSize.width, info.poolSize.height);

  Type u32 = IntegerType::get(planner.getContext(), 32, IntegerType::Unsigned);
  if (!isWithinWindow)
    planner.setIndices({1, 2, 3}, u32);
  else if (isSliding)
    planner.setIndices({}, u32);
  else // The taps of a global window are the positions in the plane.
    planner.setIndices(planner.plan.axes, u32);
}

/// Some Neon kernels fold the input's zero point into the output's.
static void planFoldedRescale(Planner &planner, Quantization from,
                              Quantization to) {
  float shift = static_cast<float>(from.zeroPoint) / (to.scale / from.scale);
  if (!planner.require(std::abs(shift) < 1 << 30,
                       "the rescaled zero point {0:e} is out of range", shift))
    return;
  Quantization folded{to.scale, to.zeroPoint - static_cast<int64_t>(shift)};
  planner.plan.rescale =
      planner.getRescale({from.scale, 0}, folded, IntegerRounding::HalfEven,
                         Division::Reciprocal, /*roundLast=*/true);
  // A zero point outside the codes needs a wider result, then saturation.
  auto [least, greatest] = getIntegerRange(planner.getElementType());
  if (folded.zeroPoint < least || folded.zeroPoint > greatest)
    planner.plan.requantize = planner.getDivision(IntegerRounding::Trunc);
}

/// Returns the number of taps that every window has, if no window reaches
/// outside the input.
static std::optional<int64_t> getUniformCount(const Planner &planner) {
  Index count = 1;
  for (const WindowAxis &axis : planner.getWindowAxes()) {
    if (!axis.low.is(0) || !getOverhang(planner.plan.window, axis).is(0))
      return std::nullopt;
    count = count * axis.kernel;
  }
  return count.getConstant();
}

/// The assembly kernels multiply the sum by the f32 nearest to 1 / divisor, in
/// fixed point and so without error, and round half up. That rounding comes
/// from a final shift, which a divisor of 2 does not need: it rounds down.
static void planAssemblyAverage(Planner &planner) {
  Plan &plan = planner.plan;
  plan.reduction = Reduction::Sum;
  if (std::optional<int64_t> count = getUniformCount(planner)) {
    plan.rescale = planner.getRescale({}, {static_cast<float>(*count), 0},
                                      count == 2 ? IntegerRounding::Floor
                                                 : IntegerRounding::HalfUp,
                                      Division::Exact, /*roundLast=*/false);
    return;
  }
  plan.rescale = planner.getDivision(IntegerRounding::Trunc);
  plan.epilogue = [](Element &element) {
    ImplicitLocOpBuilder &b = element.builder;
    Type f32 = b.getF32Type(), f64 = b.getF64Type();
    Value divisor = element.getDivisor();
    Value reciprocal =
        arith::DivFOp::create(b, element.constant(f32, 1), divisor);
    reciprocal =
        arith::ExtFOp::create(b, f64, reciprocal, /*fastmath=*/nullptr);
    Value isPair = arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, divisor,
                                         element.constant(f32, 2));
    Value none = element.constant(f64, 0), half = element.constant(f64, 0.5);
    Value bias = arith::SelectOp::create(b, isPair, none, half);
    Value mean = arith::MulFOp::create(
        b, arith::SIToFPOp::create(b, f64, element.value), reciprocal);
    element.setCode(
        math::FloorOp::create(b, arith::AddFOp::create(b, mean, bias)));
  };
}

/// The assembly kernels requantize in fixed point. They round once after the
/// multiplication, and again after shifting right for a ratio below 1/2.
static void planAssemblyRescale(Planner &planner, Quantization from,
                                Quantization to) {
  auto rescale = [&](Quantization source, Quantization result) {
    return planner.getRescale(source, result, IntegerRounding::HalfUp,
                              Division::Exact, /*roundLast=*/false);
  };
  planner.plan.rescale = rescale(from, to);
  float ratio = from.scale / to.scale;
  if (!planner.isValid() || ratio >= 0.5)
    return;
  float shift = std::ldexp(1.0F, std::ilogb(ratio) + 1);
  planner.plan.rescale = rescale({ratio, from.zeroPoint}, {shift, 0});
  planner.plan.requantize = rescale({shift, 0}, {1, to.zeroPoint});
}

/// Returns whether Neon takes its kernels for 2x2 and 3x3 NCHW pools, or
/// nothing if that depends on a dynamic size.
static std::optional<bool> usesSmallKernel(const Planner &planner) {
  SmallVector<WindowAxis, 3> axes = planner.getWindowAxes();
  if (axes.empty())
    return false;
  const WindowAxis &height = axes.front(), &width = axes.back();
  if (!height.kernel.getConstant() || !width.kernel.getConstant())
    return std::nullopt;
  return width.stride < 3 && (width.kernel.is(2) || width.kernel.is(3)) &&
         height.kernel.is(width.kernel.getStatic());
}

/// Returns whether the window of `element` is 2x2 or 3x3.
static Value isSmallSquare(Element &element) {
  const Index &height = element.axes.front().kernel;
  const Index &width = element.axes.back().kernel;
  Index longest = max(height, width), shortest = min(height, width);
  return element.isZero(
      max(longest - shortest, max(max(2 - shortest, longest - 3), 0)));
}

/// The Neon kernels for NCHW take the mean of the raw codes in f32, so counted
/// padding adds code 0. Unless they requantize, the small ones truncate it.
static void planNchwAverage(Planner &planner, Quantization from,
                            Quantization to) {
  Plan &plan = planner.plan;
  std::optional<bool> isSmall = usesSmallKernel(planner);
  if (from == to && isSmall) {
    plan.rescale = planner.getDivision(*isSmall ? IntegerRounding::Trunc
                                                : IntegerRounding::HalfAway,
                                       Division::Reciprocal);
    return;
  }
  plan.reduction = Reduction::Sum;
  plan.rescale = planner.getDivision(IntegerRounding::Trunc);
  plan.epilogue = [=](Element &element) {
    ImplicitLocOpBuilder &b = element.builder;
    Type f32 = b.getF32Type();
    auto constant = [&](double value) { return element.constant(f32, value); };
    Value divisor = element.getDivisor();
    Value scale = arith::DivFOp::create(b, constant(1), divisor);
    Value mean = arith::MulFOp::create(
        b, arith::SIToFPOp::create(b, f32, element.value), scale);
    if (from == to) {
      Value rounded = math::RoundOp::create(b, mean);
      return element.setCode(
          arith::SelectOp::create(b, isSmallSquare(element), mean, rounded));
    }
    Value real = arith::SubFOp::create(b, mean, constant(from.zeroPoint));
    real = arith::MulFOp::create(b, real, constant(from.scale));
    Value code = math::RoundOp::create(
        b, arith::DivFOp::create(b, real, constant(to.scale)));
    element.setCode(arith::AddFOp::create(b, code, constant(to.zeroPoint)));
  };
}

static void planNeonCodes(Planner &planner, const acl::PoolingLayer &layer,
                          Quantization from, Quantization to) {
  const acl::PoolingLayerInfo &info = layer.poolInfo;
  bool isAverage = info.poolType == acl::PoolingType::Avg;
  bool isNhwc = info.dataLayout == Format::NHWC;
  bool requantizes = !(from == to);
  if (!isAverage && !requantizes)
    return;
  if (usesAssembly(layer, planner.getElementType(), requantizes))
    return isAverage ? planAssemblyAverage(planner)
                     : planAssemblyRescale(planner, from, to);
  if (isAverage && !isNhwc)
    return planNchwAverage(planner, from, to);

  planner.require(!isAverage || info.excludePadding ||
                      !isPadded(info.padStrideInfo),
                  "a padded AVG of quantized NHWC data needs exclude_padding, "
                  "unless it is int8 and keeps its quantization");
  if (isNhwc || usesSmallKernel(planner).value_or(false))
    return planFoldedRescale(planner, from, to);
  planner.plan.rescale =
      planner.getRescale(from, to, IntegerRounding::HalfAway,
                         Division::Reciprocal, /*roundLast=*/false);
}

static void planOpenCLCodes(Planner &planner, const acl::PoolingLayer &layer,
                            Quantization from, Quantization to) {
  Plan &plan = planner.plan;
  bool isAverage = plan.reduction == Reduction::Avg;
  if (isAverage)
    plan.rescale =
        layer.poolInfo.dataLayout == Format::NHWC
            ? planner.getDivision(IntegerRounding::BiasTrunc)
            : planner.getDivision(IntegerRounding::Trunc, Division::Reciprocal);
  // An average is rounded first, and requantized in a second step.
  if (!(from == to))
    (isAverage ? plan.requantize : plan.rescale) =
        planner.getRescale(from, to, IntegerRounding::HalfEven,
                           Division::Reciprocal, /*roundLast=*/true);
}

Expected<Plan> acl::getPlan(RankedTensorType input, const PoolingLayer &layer) {
  const PoolingLayerInfo &info = layer.poolInfo;
  bool isNeon = layer.backend == Backend::Neon;
  Planner planner(isNeon ? "NEPoolingLayer" : "CLPoolingLayer", input);
  planner.requireElementType({"f32", "f16", "i8", "ui8"});
  planner.setAxes(2, info.dataLayout);
  planWindow(planner, layer);
  if (layer.hasIndices || layer.indicesType)
    planIndices(planner, layer);

  Plan &plan = planner.plan;
  Type type = planner.getElementType();
  if (info.poolType != PoolingType::Max) {
    bool isAverage = info.poolType == PoolingType::Avg;
    planner.require(isAverage || !planner.isQuantized(),
                    "L2 needs floats, not {0}", type);
    plan.reduction = isAverage ? Reduction::Avg : Reduction::Lp;
    planner.setDivisor(getDivisor(layer));
    planner.divideEmptyWindowsByZero();
    if (type.isF16() && (isNeon || !info.fpMixedPrecision))
      plan.accType = TypeAttr::get(type);
  } else if (isa<FloatType>(type)) {
    if (!isNeon)
      planner.skipNan();
    // The assembly kernels do not read the flag.
    planner.setStartValue(
        info.useInfAsLimit || usesAssembly(layer, type, /*requantizes=*/false)
            ? -std::numeric_limits<double>::infinity()
            : -getGreatestFinite(type));
  }
  auto [from, to] = planner.getQuantizations(layer.quantization);
  planner.requireRatio(from, to);
  if (planner.isQuantized())
    (isNeon ? planNeonCodes : planOpenCLCodes)(planner, layer, from, to);

  Expected<Plan> result = planner.finish();
  if (!result)
    return result;
  for (auto [name, given, inferred] :
       {std::tuple("dst", layer.dstType, result->outputType),
        std::tuple("indices", layer.indicesType, result->indicesType)})
    planner.require(!given || given == inferred, "{0} must be {1}, but is {2}",
                    name, inferred, given);
  if (!planner.isValid())
    return planner.getError();
  return result;
}
