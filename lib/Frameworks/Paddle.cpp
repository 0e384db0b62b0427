//===- Paddle.cpp - PaddlePaddle ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include <cfloat>
#include <cmath>
#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

/// What a maximum starts from, in f64 too.
static constexpr double kStartValue = -FLT_MAX;
static constexpr int64_t kStartIndex = -1;

/// Refuses `type` on the CPU, for which Paddle has no such kernel.
static void requireCudaFor(Planner &planner, Type type,
                           paddle::Backend backend) {
  planner.require(backend == paddle::Backend::CUDA ||
                      planner.getElementType() != type,
                  "only the CUDA back end takes {0}", type);
}

/// Checks the input, and returns the spatial rank.
static unsigned planInput(Planner &planner, unsigned spatialRank, Format format,
                          paddle::Backend backend) {
  if (!planner.require(spatialRank == 2 || spatialRank == 3,
                       "the spatial rank must be 2 or 3"))
    spatialRank = 2;
  planner.requireElementType({"f64", "f32", "f16", "bf16"});
  requireCudaFor(planner, BFloat16Type::get(planner.getContext()), backend);
  planner.setAxes(spatialRank, format);
  return spatialRank;
}

static void planSlidingWindow(Planner &planner, const paddle::Pool &pool,
                              Sliding window) {
  using paddle::PaddingAlgorithm;
  if (pool.paddingAlgorithm != PaddingAlgorithm::Explicit)
    window.low = window.high = {};
  if (pool.paddingAlgorithm == PaddingAlgorithm::Same) {
    // The pads make the windows fit exactly, so ceil_mode changes nothing,
    // unless strides longer than the kernel leave cells over.
    if (!pool.ceilMode || llvm::all_of_zip(window.kernel, window.stride,
                                           std::greater_equal<>())) {
      window.padding = Padding::SameEnd;
      return planner.setWindow(window);
    }
    for (auto [size, kernel, stride] : llvm::zip_equal(
             planner.getStaticSizes(
                 "SAME with ceil_mode and a stride above the kernel size"),
             window.kernel, window.stride)) {
      WindowAxis axis = WindowAxis::sliding(size, kernel, stride, 1)
                            .paddedSame(/*oddCellAtEnd=*/true);
      window.low.push_back(axis.low.getStatic());
      window.high.push_back(axis.high.getStatic());
    }
  }
  if (pool.ceilMode)
    window.rounding = Rounding::Ceil;
  // Paddle's division truncates, so a slightly negative slack gives one window.
  Sizes limits;
  for (int64_t stride : window.stride)
    limits.push_back((stride - 1) * (pool.ceilMode ? 2 : 1));
  planner.makeRoomForKernel(window, limits);
  planner.setWindow(window);
}

/// Fills the shape of an adaptive pool from sliding windows, which read the
/// same `kernel_size` as their own.
static void planUnadaptedWindow(Planner &planner, const paddle::Pool &pool,
                                Sliding window) {
  if (pool.globalPooling)
    window.kernel = planner.getStaticSizes("global_pooling with adaptive");
  window.low.clear();
  planner.setLeadingWindows(window, window.kernel);
}

/// The maximum without an index does not read `adaptive`. Unless `adapts`, an
/// adaptive pool gets its shape and nothing else.
static void planWindow(Planner &planner, const paddle::Pool &pool, bool adapts,
                       const Sizes &dilations = {}) {
  unsigned rank =
      planInput(planner, pool.spatialRank, pool.dataFormat, pool.backend);
  bool isSliding = !pool.globalPooling && !pool.adaptive;
  Sliding window;
  window.kernel = planner.getList("kernel_size", pool.kernelSize, rank,
                                  pool.globalPooling ? INT32_MIN : 1);
  window.stride = planner.getList("strides", pool.strides, rank,
                                  pool.adaptive && adapts ? 0 : 1);
  window.dilation = dilations;
  size_t count = pool.paddings.size();
  planner.require(count == rank || count == 2 * size_t{rank},
                  "paddings must have {0} or {1} entries, but is {2}", rank,
                  2 * rank, formatSizes(pool.paddings));
  Sizes pads = planner.getList("paddings", pool.paddings, count, 0);
  if (count == rank)
    window.low = window.high = pads;
  else
    Planner::setPadPairs(window, pads);

  if (isSliding)
    planSlidingWindow(planner, pool, window);
  else if (!pool.adaptive)
    planner.setGlobalWindow();
  else if (!adapts)
    planUnadaptedWindow(planner, pool, window);
  else if (pool.globalPooling)
    // The kernel size becomes the input's, and is then read as the output's.
    planner.setWindow({Sizes(rank, 1), {}, {}, {}, {}});
  else
    planner.plan.window =
        AdaptiveAttr::get(planner.getContext(), window.kernel);
}

Expected<Plan> paddle::getPlan(RankedTensorType input, const Pool &pool) {
  Planner planner("pool" + Twine(pool.spatialRank) + "d", input);
  planWindow(planner, pool, /*adapts=*/pool.poolingType == PoolingType::Avg);
  if (pool.poolingType == PoolingType::Max) {
    planner.setStartValue(kStartValue);
    return planner.finish();
  }
  planner.plan.reduction = Reduction::Avg;
  // The CPU kernel is told only the leading pads.
  if (!pool.exclusive && !pool.adaptive && !pool.globalPooling)
    planner.setDivisor(pool.backend == Backend::CPU ? DivisorKind::Mirrored
                                                    : DivisorKind::Kernel);
  planner.divideEmptyWindowsByZero();
  return planner.finish();
}

Expected<Plan> paddle::getPlan(RankedTensorType input, const LpPool &pool) {
  Planner planner("lp_pool2d", input);
  planner.require(pool.spatialRank == 2, "has no form of spatial rank {0}",
                  pool.spatialRank);
  requireCudaFor(planner, Float16Type::get(input.getContext()), pool.backend);
  bool isMax = pool.normType == std::numeric_limits<float>::infinity();
  planWindow(planner, pool, /*adapts=*/!isMax);
  if (isMax) {
    planner.setStartValue(kStartValue);
    return planner.finish();
  }
  planner.require(std::isfinite(pool.normType) && pool.normType != 0,
                  "norm_type must be +inf, or finite and not 0, but is {0}",
                  pool.normType);
  planner.plan.reduction = Reduction::Lp;
  planner.plan.p = pool.normType;
  return planner.finish();
}

Expected<Plan> paddle::getPlan(RankedTensorType input,
                               const MaxPoolWithIndex &pool) {
  Planner planner("max_pool" + Twine(pool.spatialRank) + "d_with_index", input);
  Pool plain{planInput(planner, pool.spatialRank, Format::NCHW, pool.backend)};
  requireCudaFor(planner, Float16Type::get(input.getContext()), pool.backend);
  plain.kernelSize = pool.kernelSize;
  plain.strides = pool.strides;
  plain.paddings =
      planner.getList("paddings", pool.paddings, plain.spatialRank, 0);
  plain.globalPooling = pool.globalPooling;
  plain.adaptive = pool.adaptive;
  plain.ceilMode = pool.ceilMode;
  plain.backend = pool.backend;
  planWindow(
      planner, plain, /*adapts=*/true,
      planner.getList("dilations", pool.dilations, plain.spatialRank, 1));
  planner.skipNan();
  planner.setStartValue(kStartValue, kStartIndex);
  planner.setIndices(planner.plan.axes, planner.getIntegerType(32));
  return planner.finish();
}

Expected<Plan> paddle::getPlan(RankedTensorType input,
                               const FractionalMaxPool &pool) {
  Planner planner("fractional_max_pool" + Twine(pool.spatialRank) + "d", input);
  unsigned rank =
      planInput(planner, pool.spatialRank, Format::NCHW, pool.backend);
  Sizes outputs = planner.getList("output_size", pool.outputSize, rank, 1);
  Sizes kernel = planner.getList("kernel_size", pool.kernelSize, rank, 0);
  bool isDisjoint = isAll(0, kernel);
  planner.require(isDisjoint || !llvm::is_contained(kernel, 0),
                  "kernel_size must be 0 along all axes or none, but is {0}",
                  formatSizes(kernel));
  planner.require(0 <= pool.randomU && pool.randomU < 1,
                  "random_u must be in [0, 1), but is {0}", pool.randomU);

  Plan &plan = planner.plan;
  plan.window = FractionalAttr::get(
      planner.getContext(), outputs, isDisjoint ? Sizes() : kernel,
      isDisjoint ? Placement::Disjoint : Placement::Free);
  for (auto [dim, axis, outputs, taps] :
       llvm::zip(plan.axes, planner.getWindowAxes(), outputs, kernel)) {
    int64_t needed = outputs - 1 + std::max<int64_t>(taps, 1);
    planner.require(axis.inputSize.getConstant().value_or(needed) >= needed,
                    "{0} windows need {1} cells along axis {2}, but it has {3}",
                    outputs, needed, dim, axis.inputSize.getStatic());
  }
  plan.samplesType = RankedTensorType::get(
      {1, 1, rank}, Float32Type::get(planner.getContext()));
  if (pool.randomU != 0)
    plan.sample = pool.randomU;
  planner.skipNan();
  if (pool.returnMask) {
    planner.setIndices(plan.axes, planner.getIntegerType(32));
    planner.setStartValue(kStartValue, kStartIndex);
  } else {
    planner.setStartValue(kStartValue);
  }
  return planner.finish();
}
