//===- Folder.h - Apply a pool's combiner -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_FOLDER_H
#define POOLING_LIB_CODEGEN_TILING_FOLDER_H

#include "Kernel.h"

namespace mlir::pooling {

/// Combines partial folds, as scalars or vectors, in any order. A null value
/// stands for the identity, so that skipped padding costs nothing.
class Folder {
public:
  /// The pool must have a combiner.
  explicit Folder(const Kernel &kernel);

  bool isIdempotent() const { return combiner.isIdempotent; }
  Value combine(Value lhs, Value rhs) const;
  /// Returns `partial`, or the identity in its place.
  Value materialize(Value partial, int64_t lanes) const;
  /// Folds the lanes of `partial` into a scalar.
  Value combineLanes(Value partial) const;

  /// Converts between the accumulator's type and that of partial folds.
  Value toPartial(Value term) const;
  Value fromPartial(Value partial) const;

private:
  bool isMaximum() const { return isa<arith::MaximumFOp>(combiner.op); }
  Value getKeyRotation(Type type) const;

  ImplicitLocOpBuilder &b;
  const Combiner &combiner;
  Type accumulatorType, partialType;
  bool defersNaN;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_FOLDER_H
