//===- MNN.cpp - Alibaba MNN ----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

static Sliding getWindow(Planner &planner, const mnn::Pool &pool) {
  Sliding window;
  window.kernel = {planner.getScalar("kernelY", pool.kernelY, 1),
                   planner.getScalar("kernelX", pool.kernelX, 1)};
  window.stride = {planner.getScalar("strideY", pool.strideY, 1),
                   planner.getScalar("strideX", pool.strideX, 1)};
  Sizes pads = {planner.getScalar("padY", pool.padY, 0),
                planner.getScalar("padX", pool.padX, 0)};

  if (pool.padType != mnn::PoolPadType::Caffe) {
    planner.require(pool.padX == 0 && pool.padY == 0,
                    "padX and padY must be 0 unless padType is CAFFE, but are "
                    "{0} and {1}",
                    pool.padX, pool.padY);
    planner.require(isAll(0, pool.pads),
                    "pads must be 0 unless padType is CAFFE, but is {0}",
                    formatSizes(pool.pads));
    if (pool.padType == mnn::PoolPadType::Same)
      window.padding = Padding::SameEnd;
  } else {
    if (!pool.pads.empty())
      pads = planner.getList("pads", pool.pads, 4, 0);
    window.low.assign(pads.begin(), pads.begin() + 2);
    window.high.assign(pads.end() - 2, pads.end());
    window.rounding = pool.ceilModel ? Rounding::Ceil : Rounding::Floor;
  }
  planner.makeRoomForKernel(window);
  return window;
}

/// The int8 kernels cut the kernel to the unpadded input, after the shape rule
/// has counted the windows of the whole kernel.
static void cutKernelToInput(Planner &planner, Sliding window) {
  bool isCut = false;
  for (auto [axis, kernel] :
       llvm::zip(planner.getWindowAxes(), window.kernel)) {
    std::optional<int64_t> size = axis.inputSize.getConstant();
    isCut |= size && *size < kernel;
    // Unpadded windows already refuse a dynamic size that is too short.
    planner.plan.needsRoomForKernel |=
        !size && kernel > 1 && !(axis.low.is(0) && axis.high.is(0));
  }
  if (!isCut || !llvm::all_of(planner.getWindowAxes(), [&](WindowAxis &axis) {
        return planner.require(axis.inputSize.getConstant().has_value(),
                               "an int8 kernel that is longer than the input "
                               "needs a static height and width");
      }))
    return;

  Sizes outputs;
  window.low.clear();
  for (auto [axis, kernel] :
       llvm::zip_equal(planner.getWindowAxes(), window.kernel)) {
    outputs.push_back(axis.outputSize.getStatic());
    kernel = std::min(kernel, axis.inputSize.getStatic());
    axis.kernel = kernel;
    if (window.padding == Padding::SameEnd)
      axis = axis.paddedSame(/*oddCellAtEnd=*/true);
    window.low.push_back(axis.low.getStatic());
  }
  planner.setLeadingWindows(window, outputs);
}

static bool countsPadding(const mnn::Pool &pool) {
  if (pool.countType == mnn::AvgPoolCountType::Default)
    return pool.padType == mnn::PoolPadType::Caffe && pool.pads.empty();
  return pool.countType == mnn::AvgPoolCountType::IncludePadding;
}

Expected<Plan> mnn::getPlan(RankedTensorType input, const Pool &pool) {
  Planner planner("MNN Pool", input);
  planner.requireElementType({"f32", "f16", "bf16", "i8"});
  planner.setAxes(2, pool.format);
  if (pool.isGlobal) {
    planner.setGlobalWindow();
  } else {
    Sliding window = getWindow(planner, pool);
    planner.setWindow(window);
    if (planner.isQuantized())
      cutKernelToInput(planner, window);
  }
  if (pool.type == PoolType::MaxPool) {
    // Copies of the edge change only a window that has no valid tap.
    planner.plan.replicatesEdges = planner.mayHaveEmptyWindow();
    if (planner.getElementType().isF32())
      planner.setStartValue(kMnnStartValue);
    return planner.finish();
  }

  planner.plan.reduction = Reduction::Avg;
  if (planner.isQuantized()) {
    // The x86 kernels divide codes that are shifted to be unsigned.
    Quantization shifted{1, -128};
    planner.plan.rescale =
        planner.getRescale(shifted, shifted, IntegerRounding::Floor,
                           Division::Fixed24, /*roundLast=*/false);
  } else if (!pool.isGlobal && countsPadding(pool)) {
    // The kernel is told only the leading pads.
    planner.setDivisor(DivisorKind::Mirrored);
  }
  return planner.finish();
}
