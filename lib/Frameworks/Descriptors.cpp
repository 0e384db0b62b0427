//===- Descriptors.cpp - The rules of each framework ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include <cmath>
#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

static Type getIntegerType(const Planner &planner, unsigned width) {
  return IntegerType::get(planner.getContext(), width);
}

/// Requires each pad to be less than the kernel.
static void requirePadsWithinKernel(Planner &planner, const Sliding &window) {
  for (auto [dim, kernel, low, high] :
       llvm::zip(planner.plan.axes, window.kernel, window.low, window.high))
    planner.require(std::max(low, high) < kernel,
                    "a pad must be less than the kernel, but along axis {0} it "
                    "is {1} and the kernel is {2}",
                    dim, std::max(low, high), kernel);
}

//===----------------------------------------------------------------------===//
// Huawei CANN
//===----------------------------------------------------------------------===//

Expected<Plan> cann::getPlan(RankedTensorType input,
                             const MaxPool3dWithArgmax &pool) {
  Planner planner("aclnnMaxPool3dWithArgmax", input);
  planner.requireElementType({"f32", "f16", "bf16"});
  planner.require(input.getRank() == 4 || input.getRank() == 5,
                  "the input must have rank 4 or 5, but has rank {0}",
                  input.getRank());
  if (input.getRank() == 4 && pool.format == Format::NCDHW)
    planner.setAxes({1, 2, 3});
  else
    planner.setAxes(3, pool.format);

  auto getList = [&](StringRef name, const Sizes &list, int64_t least) {
    planner.require(list.size() == 1 || list.size() == 3,
                    "{0} must have 1 or 3 entries, but is {1}", name,
                    formatSizes(list));
    return planner.getList(name, list.size() == 1 ? Sizes(3, list[0]) : list, 3,
                           least);
  };
  Sliding window;
  window.kernel = getList("kernelSize", pool.kernelSize, 1);
  window.stride =
      pool.stride.empty() ? window.kernel : getList("stride", pool.stride, 1);
  window.low = window.high = getList("padding", pool.padding, 0);
  window.dilation = getList("dilation", pool.dilation, 1);
  window.rounding = pool.ceilMode ? Rounding::CeilDrop : Rounding::Floor;
  for (auto [kernel, pad] : llvm::zip_equal(window.kernel, window.low))
    planner.require(pad <= kernel / 2,
                    "padding {0} exceeds half of kernelSize {1}", pad, kernel);
  planner.setWindow(window);
  planner.setIndices(
      planner.plan.axes,
      getIntegerType(planner,
                     pool.indicesType == IndicesType::Int32 ? 32 : 64));
  return planner.finish();
}

//===----------------------------------------------------------------------===//
// Alibaba MNN
//===----------------------------------------------------------------------===//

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

static bool countsPadding(const mnn::Pool &pool) {
  if (pool.countType == mnn::AvgPoolCountType::Default)
    return pool.padType == mnn::PoolPadType::Caffe && pool.pads.empty();
  return pool.countType == mnn::AvgPoolCountType::IncludePadding;
}

Expected<Plan> mnn::getPlan(RankedTensorType input, const Pool &pool) {
  Planner planner("MNN Pool", input);
  planner.requireElementType({"f32", "f16", "bf16", "i8"});
  planner.setAxes(2, pool.format);
  if (pool.isGlobal)
    planner.setGlobalWindow();
  else
    planner.setWindow(getWindow(planner, pool));
  if (pool.type == PoolType::MaxPool)
    return planner.finish();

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

//===----------------------------------------------------------------------===//
// TensorFlow Lite, and Android NNAPI, which runs its kernels
//===----------------------------------------------------------------------===//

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
  requirePadsWithinKernel(planner, window);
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

//===----------------------------------------------------------------------===//
// Arm Compute Library
//===----------------------------------------------------------------------===//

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
    requirePadsWithinKernel(planner, window);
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
  auto [least, greatest] = getRange(planner.getElementType());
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

//===----------------------------------------------------------------------===//
// MindSpore Lite, and OpenHarmony NNRt, which builds its primitives
//===----------------------------------------------------------------------===//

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

  Plan &plan = planner.plan;
  RescaleAttr requantize;
  if (!(from == to))
    requantize = planner.getRescale(from, to, IntegerRounding::HalfAway,
                                    Division::Exact, /*roundLast=*/false);
  if (pool.primitive == mindspore::Primitive::MaxPoolFusion) {
    planner.skipNan();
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

//===----------------------------------------------------------------------===//
// PaddlePaddle
//===----------------------------------------------------------------------===//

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

static void planWindow(Planner &planner, const paddle::Pool &pool) {
  unsigned rank =
      planInput(planner, pool.spatialRank, pool.dataFormat, pool.backend);
  bool isSliding = !pool.globalPooling && !pool.adaptive;
  Sliding window;
  window.kernel = planner.getList("kernel_size", pool.kernelSize, rank,
                                  pool.globalPooling ? INT32_MIN : 1);
  window.stride =
      planner.getList("strides", pool.strides, rank, pool.adaptive ? 0 : 1);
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
  else if (pool.globalPooling)
    // The kernel size becomes the input's, and is then read as the output's.
    planner.setWindow({Sizes(rank, 1), {}, {}, {}, {}});
  else
    planner.plan.window =
        AdaptiveAttr::get(planner.getContext(), window.kernel);
}

Expected<Plan> paddle::getPlan(RankedTensorType input, const Pool &pool) {
  Planner planner("pool" + Twine(pool.spatialRank) + "d", input);
  planWindow(planner, pool);
  if (pool.poolingType == PoolingType::Max)
    return planner.finish();
  planner.plan.reduction = Reduction::Avg;
  // The CPU kernel is told only the leading pads.
  if (!pool.exclusive && !pool.adaptive && !pool.globalPooling)
    planner.setDivisor(pool.backend == Backend::CPU ? DivisorKind::Mirrored
                                                    : DivisorKind::Kernel);
  return planner.finish();
}

Expected<Plan> paddle::getPlan(RankedTensorType input, const LpPool &pool) {
  Planner planner("lp_pool2d", input);
  planner.require(pool.spatialRank == 2, "has no form of spatial rank {0}",
                  pool.spatialRank);
  requireCudaFor(planner, Float16Type::get(input.getContext()), pool.backend);
  planWindow(planner, pool);
  if (pool.normType == std::numeric_limits<float>::infinity())
    return planner.finish();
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
  planWindow(planner, plain);
  planner.skipNan();
  planner.setIndices(planner.plan.axes, getIntegerType(planner, 32));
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
  if (pool.returnMask)
    planner.setIndices(plan.axes, getIntegerType(planner, 32));
  return planner.finish();
}

//===----------------------------------------------------------------------===//
// TensorFlow
//===----------------------------------------------------------------------===//

/// Plans the window of `pool`, whose lists also cover the batch and channels.
static void planWindow(Planner &planner, const tensorflow::Pool &pool,
                       bool isPlainMaxPool) {
  using tensorflow::Op;
  bool is3d = pool.op == Op::MaxPool3D || pool.op == Op::AvgPool3D;
  size_t rank = is3d ? 5 : 4;
  planner.setAxes(rank - 2, pool.dataFormat);
  Sizes ksize = planner.getList("ksize", pool.ksize, rank, 1);
  Sizes strides = planner.getList("strides", pool.strides, rank, 1);
  planner.require(ksize[0] == 1 && strides[0] == 1,
                  "cannot pool the batch, but ksize is {0} and strides is {1}",
                  formatSizes(ksize), formatSizes(strides));

  Sizes pads(2 * rank, 0);
  bool isExplicit = pool.padding == tensorflow::Padding::Explicit;
  planner.require(!isExplicit || isPlainMaxPool,
                  "only MaxPool takes EXPLICIT padding");
  if (isExplicit)
    pads = planner.getList("explicit_paddings", pool.explicitPaddings, 2 * rank,
                           0);
  else
    planner.require(pool.explicitPaddings.empty(),
                    "explicit_paddings needs EXPLICIT padding");
  size_t channels = pool.dataFormat == Format::NCHW ? 1 : rank - 1;
  for (size_t dim : {size_t{0}, channels})
    planner.require(pads[2 * dim] == 0 && pads[2 * dim + 1] == 0,
                    "cannot pad the batch or the channels, but "
                    "explicit_paddings is {0}",
                    formatSizes(pads));

  if (int64_t depth = ksize[channels]; depth != 1 || strides[channels] != 1) {
    planner.require(isPlainMaxPool, "only MaxPool pools channels");
    planner.require(!isExplicit, "cannot pool channels with EXPLICIT padding");
    planner.require(llvm::all_of(planner.plan.axes,
                                 [&](int64_t dim) { return ksize[dim] == 1; }),
                    "pools channels or space, but ksize is {0}",
                    formatSizes(ksize));
    planner.require(strides == ksize,
                    "pooling channels needs strides equal to ksize {0}, but "
                    "they are {1}",
                    formatSizes(ksize), formatSizes(strides));
    planner.setAxes({static_cast<int64_t>(channels)});
    int64_t size = planner.getStaticSizes("pooling channels")[0];
    planner.require(size % depth == 0, "ksize {0} does not divide {1} channels",
                    depth, size);
  }

  Sliding window;
  for (int64_t dim : planner.plan.axes) {
    window.kernel.push_back(ksize[dim]);
    window.stride.push_back(strides[dim]);
    Planner::setPadPairs(window, ArrayRef(pads).slice(2 * dim, 2));
  }
  if (pool.padding == tensorflow::Padding::Same)
    window.padding = Padding::SameEnd;
  requirePadsWithinKernel(planner, window);
  planner.setWindow(window);
}

Expected<Plan> tensorflow::getPlan(RankedTensorType input, const Pool &pool) {
  static constexpr StringRef names[] = {"MaxPool", "AvgPool", "MaxPool3D",
                                        "AvgPool3D"};
  Planner planner(names[llvm::to_underlying(pool.op)], input);
  if (pool.op == Op::MaxPool)
    planner.requireElementType(
        {"f64", "f32", "f16", "bf16", "i8", "ui8", "i16", "ui16", "i32"});
  else if (pool.op == Op::MaxPool3D)
    planner.requireElementType({"f32", "f16", "bf16"});
  else
    planner.requireElementType({"f64", "f32", "f16", "bf16"});
  planWindow(planner, pool, pool.op == Op::MaxPool);
  if (pool.op == Op::AvgPool || pool.op == Op::AvgPool3D)
    planner.plan.reduction = Reduction::Avg;
  else if (pool.op == Op::MaxPool)
    planner.skipNan();
  return planner.finish();
}

Expected<Plan> tensorflow::getPlan(RankedTensorType input,
                                   const MaxPoolWithArgmax &pool) {
  Planner planner("MaxPoolWithArgmax", input);
  planner.requireElementType(
      {"f64", "f32", "f16", "bf16", "i8", "ui8", "i16", "ui16", "i32", "ui32"});
  planWindow(planner, {Op::MaxPool, pool.ksize, pool.strides, pool.padding, {}},
             /*isPlainMaxPool=*/false);
  planner.skipNan();
  static constexpr int64_t dims[] = {0, 1, 2, 3};
  planner.setIndices(
      ArrayRef(dims).drop_front(pool.includeBatchInIndex ? 0 : 1),
      getIntegerType(planner, pool.targmax == IndexType::Int32 ? 32 : 64));
  return planner.finish();
}
