//===- TFLite.cpp - TensorFlow Lite, and NNAPI over its kernels -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

static Expected<Plan> finishLitePool(Planner &planner,
                                     nnapi::OperationCode operation,
                                     int fuseCode,
                                     const Quantizations &quantization) {
  auto [from, to] = planner.getQuantizations(quantization);
  planner.require(from == to,
                  "the input and the output must share a quantization, but "
                  "have ({0:e}, {1}) and ({2:e}, {3})",
                  from.scale, from.zeroPoint, to.scale, to.zeroPoint);
  planner.require(0 <= fuseCode && fuseCode <= 3,
                  "the fused activation must be 0 to 3, but is {0}", fuseCode);
  planner.setActivation(static_cast<Activation>(fuseCode), to);
  // NNAPI computes f16 in f32, whose bounds are infinite in f16.
  if (planner.getElementType().isF32())
    planner.clampToFinite();

  Plan &plan = planner.plan;
  if (operation == nnapi::OperationCode::AveragePool2d) {
    plan.reduction = Reduction::Avg;
    if (planner.isQuantized())
      plan.rescale = planner.getDivision(IntegerRounding::HalfAway);
  } else if (operation == nnapi::OperationCode::L2Pool2d) {
    planner.require(!planner.isQuantized(), "L2_POOL_2D needs floats, not {0}",
                    planner.getElementType());
    plan.reduction = Reduction::Lp;
    planner.setDivisor(DivisorKind::Valid);
  } else {
    planner.require(operation == nnapi::OperationCode::MaxPool2d,
                    "operation {0} is no pool", llvm::to_underlying(operation));
    planner.skipNan();
  }
  return planner.finish();
}

Expected<Plan> tflite::getPlan(RankedTensorType input, const Pool2D &pool) {
  Planner planner("TFLite pool", input);
  planner.requireElementType({"f32", "i8", "ui8", "i16"});
  planner.setAxes(2, Format::NHWC);
  Sliding window;
  window.stride = {planner.getScalar("stride_h", pool.strideH, 1),
                   planner.getScalar("stride_w", pool.strideW, 1)};
  window.kernel = {planner.getScalar("filter_height", pool.filterHeight, 1),
                   planner.getScalar("filter_width", pool.filterWidth, 1)};
  if (pool.padding == Padding::Same)
    window.padding = pooling::Padding::SameEnd;
  planner.setWindow(window);
  return finishLitePool(planner, pool.builtinCode,
                        llvm::to_underlying(pool.fusedActivationFunction),
                        pool.quantization);
}

/// Checks the operands that NNAPI's two forms share.
template <typename Form>
static Sliding getUnpaddedWindow(Planner &planner, const Form &pool) {
  planner.requireElementType({"f32", "f16", "i8", "ui8"});
  planner.setAxes(2, pool.useNchw ? Format::NCHW : Format::NHWC);
  Sliding window;
  window.stride = {planner.getScalar("stride_height", pool.strideHeight, 1),
                   planner.getScalar("stride_width", pool.strideWidth, 1)};
  window.kernel = {planner.getScalar("filter_height", pool.filterHeight, 1),
                   planner.getScalar("filter_width", pool.filterWidth, 1)};
  return window;
}

Expected<Plan> nnapi::getPlan(RankedTensorType input,
                              const ExplicitPool &pool) {
  Planner planner("NNAPI pool", input);
  Sliding window = getUnpaddedWindow(planner, pool);
  window.low = {planner.getScalar("padding_top", pool.paddingTop, 0),
                planner.getScalar("padding_left", pool.paddingLeft, 0)};
  window.high = {planner.getScalar("padding_bottom", pool.paddingBottom, 0),
                 planner.getScalar("padding_right", pool.paddingRight, 0)};
  planner.requirePadsWithinKernel(window);
  planner.setWindow(window);
  return finishLitePool(planner, pool.operation,
                        llvm::to_underlying(pool.fuseCode), pool.quantization);
}

Expected<Plan> nnapi::getPlan(RankedTensorType input,
                              const ImplicitPool &pool) {
  Planner planner("NNAPI pool", input);
  Sliding window = getUnpaddedWindow(planner, pool);
  if (pool.paddingScheme == PaddingCode::Same)
    window.padding = Padding::SameEnd;
  else
    planner.require(pool.paddingScheme == PaddingCode::Valid,
                    "padding_scheme must be 1 or 2, but is {0}",
                    llvm::to_underlying(pool.paddingScheme));
  planner.setWindow(window);
  return finishLitePool(planner, pool.operation,
                        llvm::to_underlying(pool.fuseCode), pool.quantization);
}
