//===- Plan.h - The ops that a descriptor stands for ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_FRAMEWORKS_PLAN_H
#define POOLING_FRAMEWORKS_PLAN_H

#include "pooling/Dialect/IR/Pooling.h"

#include <functional>
#include <optional>

namespace mlir::pooling::frameworks {

class Element;

enum class Reduction { Max, Avg, Lp, Sum };

struct Results {
  Value output;
  /// Null unless the framework's op returns indices.
  Value indices;
};

/// A descriptor that has been accepted for one input type and translated into
/// the dialect's attributes. Absent attributes are null.
struct Plan {
  Reduction reduction = Reduction::Max;
  SmallVector<int64_t, 3> axes;
  Attribute window;
  NanMode nan = NanMode::Propagate;
  IndexSpaceAttr indexSpace;
  DivisorAttr divisor;
  double p = 2;
  TypeAttr accType;
  RescaleAttr rescale;
  /// A second step, for frameworks that round twice.
  RescaleAttr requantize;
  ClampAttr clamp;
  /// Places fractional windows along every axis.
  std::optional<float> sample;

  /// Whether the function refuses an input that is shorter than the kernel.
  bool needsRoomForKernel = false;
  /// Whether SAME windows that leave cells over skip half of them at the start.
  bool centersWindows = false;
  /// Whether a tap outside the input reads the nearest cell of the input.
  bool replicatesEdges = false;
  /// Rewrites each element of the results, where no attribute can.
  std::function<void(Element &)> epilogue;

  /// What the pool itself returns. The output is its leading part, after any
  /// `requantize` and `epilogue`.
  RankedTensorType pooledType;
  RankedTensorType outputType;
  RankedTensorType indicesType;
  RankedTensorType samplesType;

  /// Whether the caller supplies the samples that the framework would draw.
  bool needsSamples() const { return samplesType && !sample; }

  Results build(OpBuilder &builder, Location loc, Value input,
                Value samples = {}) const;
};

} // namespace mlir::pooling::frameworks

#endif // POOLING_FRAMEWORKS_PLAN_H
