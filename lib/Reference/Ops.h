//===- Ops.h - Evaluation of single ops -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_REFERENCE_OPS_H
#define POOLING_LIB_REFERENCE_OPS_H

#include "Elements.h"

#include "pooling/Dialect/IR/Pooling.h"

#include <cmath>
#include <memory>

namespace mlir::pooling::reference {

/// The values that a function has computed so far.
class Frame {
public:
  const Tensor &getTensor(Value value) const { return *tensors.at(value); }
  Attribute getScalar(Value value) const { return scalars.at(value); }
  /// Returns the values of a list of sizes, each static or an SSA value.
  Coordinates getSizes(ArrayRef<OpFoldResult> sizes) const;

  /// Binds `result` to a tensor of zeros and returns it, to be filled in. Gives
  /// null, after a diagnostic, if `shape` contradicts the type or is too large.
  Tensor *create(Value result, ArrayRef<int64_t> shape);
  void bind(Value value, Tensor tensor) {
    tensors[value] = std::make_unique<Tensor>(std::move(tensor));
  }
  void bind(Value value, Attribute scalar) { scalars[value] = scalar; }

private:
  DenseMap<Value, std::unique_ptr<Tensor>> tensors;
  DenseMap<Value, Attribute> scalars;
};

// Each of these reads the operands of `op` from `frame` and binds its results.
LogicalResult evaluateOp(Operation *op, Frame &frame);
LogicalResult evaluate(PoolOpInterface op, Frame &frame);
LogicalResult evaluate(UnpoolOp op, Frame &frame);
LogicalResult evaluate(UnpoolGradOp op, Frame &frame);
LogicalResult evaluate(SelectGradOp op, Frame &frame);
LogicalResult evaluate(AvgGradOp op, Frame &frame);
LogicalResult evaluate(LpGradOp op, Frame &frame);
/// Evaluates an op of another dialect, or reports that it cannot.
LogicalResult evaluateUpstreamOp(Operation *op, Frame &frame);

/// Like `std::pow`, except that the square root of -inf is NaN.
inline double power(double base, double exponent) {
  return exponent == 0.5 ? std::sqrt(base) : std::pow(base, exponent);
}

/// Divides the integer `sum` by `divisor` as `rescale` says, which may be null.
/// `sum` has had the input's zero point taken off; the result is not saturated.
double divideIntegers(int64_t sum, int64_t divisor, RescaleAttr rescale);

} // namespace mlir::pooling::reference

#endif // POOLING_LIB_REFERENCE_OPS_H
