//===- Checks.h - Run-time checks of dynamic sizes --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_CHECKS_H
#define LIB_CONVERSION_POOLINGTOLINALG_CHECKS_H

#include "pooling/Window/Index.h"

namespace mlir::pooling {

/// Asserts at run time what the verifier of an op checks for static sizes.
class Checks {
public:
  Checks(ImplicitLocOpBuilder &builder, Operation *op)
      : builder(builder), op(op) {}

  /// Returns checks of the same op that go into the body of a loop.
  Checks within(ImplicitLocOpBuilder &body) const { return {body, op}; }

  void require(Value condition, const Twine &problem) const;
  void requireAtLeast(const Index &size, const Index &least,
                      const Twine &problem) const;
  void requireEqual(const Index &lhs, const Index &rhs,
                    const Twine &problem) const;
  /// Requires that `size` is `full` or 1.
  void requireBroadcastable(const Index &size, const Index &full,
                            const Twine &problem) const;
  /// Requires that `tensor`, which the op calls `name`, has the given shape.
  void requireShape(Value tensor, StringRef name, ArrayRef<Index> shape) const;
  /// Requires that indices of `type` can name this many positions.
  void requireIndexable(const Index &positions, Type type) const;

private:
  ImplicitLocOpBuilder &builder;
  Operation *op;
};

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_CHECKS_H
