//===- ACL.cpp - Arm Compute Library --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include "pooling/Dialect/IR/ElementTypes.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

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

  bool isNeon = layer.backend == acl::Backend::Neon;
  bool isPadded = !isAll(0, window.low) || !isAll(0, window.high);
  planner.require(!(isNeon && planner.isQuantized() && isPadded &&
                    info.poolType == acl::PoolingType::Avg &&
                    info.dataLayout == Format::NHWC && !info.excludePadding),
                  "a padded AVG of quantized NHWC data needs exclude_padding");
  if (info.isGlobalPooling)
    return planner.setInputSizedKernel(window);

  window.kernel = {
      planner.getScalar("pool_size.height", info.poolSize.height, 1),
      planner.getScalar("pool_size.width", info.poolSize.width, 1)};
  if (!info.excludePadding && (!isNeon || planner.isQuantized()))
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

/// The Neon kernels for NHWC fold the input's zero point into the output's.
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

static void planQuantized(Planner &planner, const acl::PoolingLayer &layer,
                          Quantization from, Quantization to) {
  Plan &plan = planner.plan;
  bool isAverage = plan.reduction == Reduction::Avg;
  bool isNeon = layer.backend == acl::Backend::Neon;
  bool isNhwc = layer.poolInfo.dataLayout == Format::NHWC;
  IntegerRounding nearest =
      isNeon && !isNhwc ? IntegerRounding::HalfAway : IntegerRounding::HalfEven;
  if (isAverage && isNeon)
    plan.rescale = planner.getDivision(nearest, Division::Reciprocal);
  else if (isAverage && isNhwc)
    plan.rescale = planner.getDivision(IntegerRounding::BiasTrunc);
  else if (isAverage)
    plan.rescale =
        planner.getDivision(IntegerRounding::Trunc, Division::Reciprocal);

  if (from == to)
    return;
  if (isNeon && isNhwc)
    return planFoldedRescale(planner, from, to);
  // OpenCL requantizes the rounded average.
  (isAverage && !isNeon ? plan.requantize : plan.rescale) = planner.getRescale(
      from, to, nearest, Division::Reciprocal, /*roundLast=*/!isNeon);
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
    if (type.isF16() && !info.fpMixedPrecision)
      plan.accType = TypeAttr::get(type);
  } else if (auto real = dyn_cast<FloatType>(type)) {
    if (!isNeon)
      planner.skipNan();
    APFloat lowest =
        APFloat::getLargest(real.getFloatSemantics(), /*Negative=*/true);
    if (!info.useInfAsLimit && planner.isValid())
      plan.clamp = ClampAttr::get(
          type.getContext(),
          Builder(type.getContext()).getF64FloatAttr(lowest.convertToDouble()),
          /*max=*/{});
  }
  auto [from, to] = planner.getQuantizations(layer.quantization);
  if (planner.isQuantized())
    planQuantized(planner, layer, from, to);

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
