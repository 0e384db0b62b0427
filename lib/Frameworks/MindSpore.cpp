//===- MindSpore.cpp - MindSpore Lite, and NNRt over it -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include <cfloat>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

static void planWindow(Planner &planner, const mindspore::PoolFusion &pool) {
  Sliding window;
  window.stride = pool.strides.empty()
                      ? Sizes(2, 1)
                      : planner.getList("strides", pool.strides, 2, 0);
  llvm::replace(window.stride, 0, 1);
  if (pool.padMode == mindspore::PadMode::Same) {
    window.padding = Padding::SameEnd;
  } else {
    // VALID too uses the stored pads.
    if (!pool.pad.empty())
      Planner::setPadPairs(window, planner.getList("pad", pool.pad, 4, 0));
    if (pool.roundMode == mindspore::RoundMode::Ceil)
      window.rounding = Rounding::Ceil;
  }
  if (pool.global)
    return planner.setInputSizedKernel(window);
  window.kernel = planner.getList("kernel_size", pool.kernelSize, 2, 1);
  planner.makeRoomForKernel(window);
  planner.setWindow(window);
}

static Expected<Plan> planPoolFusion(Planner &planner,
                                     const mindspore::PoolFusion &pool) {
  using mindspore::ActivationType;
  planner.requireElementType({"f32", "f16", "i8"});
  planner.setAxes(2, pool.format);
  planWindow(planner, pool);
  auto [from, to] = planner.getQuantizations(pool.quantization);
  if (pool.activationType == ActivationType::Relu)
    planner.setActivation(Activation::Relu, to);
  else if (pool.activationType == ActivationType::Relu6)
    planner.setActivation(Activation::Relu6, to);
  planner.clampToFinite();

  Plan &plan = planner.plan;
  RescaleAttr requantize;
  if (!(from == to))
    requantize = planner.getRescale(from, to, IntegerRounding::HalfAway,
                                    Division::Exact, /*roundLast=*/false);
  if (pool.primitive == mindspore::Primitive::MaxPoolFusion) {
    planner.skipNan();
    planner.setStartValue(-FLT_MAX);
    plan.rescale = requantize;
    return planner.finish();
  }

  plan.reduction = Reduction::Avg;
  if (planner.isQuantized())
    plan.rescale = planner.getDivision(IntegerRounding::HalfAway);
  plan.requantize = requantize;
  for (auto [dim, axis] : llvm::zip(plan.axes, planner.getWindowAxes()))
    planner.require(!axis.inputSize.getConstant() || axis.hasNoEmptyWindow(),
                    "a window along axis {0} holds only padding", dim);
  return planner.finish();
}

Expected<Plan> mindspore::getPlan(RankedTensorType input,
                                  const PoolFusion &pool) {
  Planner planner(pool.primitive == Primitive::MaxPoolFusion ? "MaxPoolFusion"
                                                             : "AvgPoolFusion",
                  input);
  return planPoolFusion(planner, pool);
}

Expected<Plan> nnrt::getPlan(RankedTensorType input, const Pool &pool) {
  bool isMax = pool.operation == OperationType::MaxPool;
  Planner planner(isMax ? "OH_NN_OPS_MAX_POOL" : "OH_NN_OPS_AVG_POOL", input);
  mindspore::PoolFusion fusion;
  if (!isMax)
    fusion.primitive = mindspore::Primitive::AvgPoolFusion;
  if (!pool.global)
    fusion.kernelSize = planner.getList("kernelSize", pool.kernelSize, 2, 1);
  fusion.strides = pool.strides;
  planner.require(!pool.padMode || pool.padList.empty(),
                  "takes padMode or padList, but not both");
  if (pool.padMode)
    fusion.padMode = pool.padMode == PadMode::Same ? mindspore::PadMode::Same
                                                   : mindspore::PadMode::Valid;
  if (!pool.padList.empty())
    fusion.pad = planner.getList("padList", pool.padList, 4, 0);
  // NNRt has no way to hand a rounding to MaxPoolFusion.
  if (!isMax)
    fusion.roundMode = pool.roundMode;
  fusion.format = pool.format;
  fusion.global = pool.global;
  if (pool.activationType == FuseType::Relu)
    fusion.activationType = mindspore::ActivationType::Relu;
  else if (pool.activationType == FuseType::Relu6)
    fusion.activationType = mindspore::ActivationType::Relu6;
  else
    planner.require(pool.activationType == FuseType::None,
                    "activationType must be 0 to 2, but is {0}",
                    llvm::to_underlying(pool.activationType));
  fusion.quantization = pool.quantization;
  return planPoolFusion(planner, fusion);
}
