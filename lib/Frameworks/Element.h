//===- Element.h - Arithmetic on one element of a pool's result -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_FRAMEWORKS_ELEMENT_H
#define POOLING_LIB_FRAMEWORKS_ELEMENT_H

#include "pooling/Frameworks/Plan.h"
#include "pooling/Window/WindowAxis.h"

namespace mlir::pooling::frameworks {

/// What the pool has given for one window, in the body of the `linalg.generic`
/// that holds a plan's epilogue. The epilogue replaces `value` and `index`.
class Element {
public:
  Element(ImplicitLocOpBuilder &builder, const Plan &plan,
          ArrayRef<WindowAxis> axes, Value value, Value index)
      : builder(builder), axes(axes), value(value), index(index), plan(plan) {}

  Value constant(Type floatType, double number);
  Value isZero(const Index &number);
  /// Returns, as an f32, what an average with the plan's divisor divides by.
  Value getDivisor();

  /// Sets the value to the float `code`, truncated and saturated to the
  /// output's integer type.
  void setCode(Value code);
  /// Replaces a maximum that is not above `start`, or is NaN.
  void startFrom(double start, std::optional<int64_t> startIndex);
  /// Sets the value to NaN if the counted part of the window ends exactly where
  /// it begins. Frameworks divide by end - begin, so a window that lies further
  /// out has a negative divisor, and its mean stays 0.
  void divideByZeroIfEmpty();

  ImplicitLocOpBuilder &builder;
  ArrayRef<WindowAxis> axes;
  Value value, index;

private:
  /// Returns the number of the window along the pooled axis `axisNumber`.
  Index getWindowNumber(unsigned axisNumber);

  const Plan &plan;
};

} // namespace mlir::pooling::frameworks

#endif // POOLING_LIB_FRAMEWORKS_ELEMENT_H
