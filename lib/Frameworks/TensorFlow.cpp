//===- TensorFlow.cpp - TensorFlow ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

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
  planner.requirePadsWithinKernel(window);
  planner.setWindow(window);

  // The 3-D kernels of the CPU let a SAME pad be negative. Only the GPU, which
  // does not, takes other layouts and types.
  Type type = planner.getElementType();
  if (is3d && window.padding == Padding::SameEnd &&
      pool.dataFormat == Format::NDHWC && (type.isF32() || type.isBF16()))
    for (auto [kernel, stride] : llvm::zip_equal(window.kernel, window.stride))
      planner.plan.centersWindows |= stride >= kernel + 2;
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
  if (pool.op == Op::MaxPool && planner.isValid() && !planner.isQuantized()) {
    planner.skipNan();
    // The kernel that pools channels starts from the first tap.
    if (planner.plan.axes.size() > 1)
      planner.setStartValue(-getGreatestFinite(planner.getElementType()));
  }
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
      planner.getIntegerType(pool.targmax == IndexType::Int32 ? 32 : 64));
  return planner.finish();
}
