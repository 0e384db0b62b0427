//===- CANN.cpp - Huawei CANN ---------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;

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
      planner.getIntegerType(pool.indicesType == IndicesType::Int32 ? 32 : 64));
  return planner.finish();
}
