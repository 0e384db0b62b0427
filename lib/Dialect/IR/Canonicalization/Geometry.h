//===- Geometry.h - The canonical form of windows ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Patterns read an op's windows as explicit axes, whichever attributes state
// them, change those, and write them back in the one canonical form.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_DIALECT_IR_CANONICALIZATION_GEOMETRY_H
#define POOLING_LIB_DIALECT_IR_CANONICALIZATION_GEOMETRY_H

#include "pooling/Dialect/IR/Windows.h"

namespace mlir::pooling::detail {

/// Sliding windows with floor rounding and a constant kernel and pads.
struct ExplicitAxis {
  WindowAxis windows;
  /// The pads that the divisor counts, at most those of the windows.
  Index countedLow = 0;
  Index countedHigh = 0;
};

using ExplicitAxes = SmallVector<ExplicitAxis, 3>;

/// Describes the windows of `op`, if they are such along every axis.
FailureOr<ExplicitAxes> getExplicitAxes(WindowedOpInterface op);

/// The attributes of an op that depend on where its windows lie.
struct Geometry {
  Attribute window;
  DivisorAttr divisor;
  IndexSpaceAttr indexSpace;

  /// Returns the attributes that `op` has.
  static Geometry of(WindowedOpInterface op);

  /// Returns the canonical form of the attributes that `op` has.
  static Geometry getCanonical(WindowedOpInterface op);

  /// Returns the canonical attributes for `op` with the windows of `axes`.
  /// Fails if those overflow.
  static FailureOr<Geometry> getCanonical(WindowedOpInterface op,
                                          ArrayRef<ExplicitAxis> axes);

  /// Whether pooling `dims` of `input` is valid.
  bool fits(Value input, ArrayRef<int64_t> dims) const;

  /// Whether it is also able to give `output`.
  bool connects(Value input, ArrayRef<int64_t> dims, Value output) const;

  void applyTo(WindowedOpInterface op) const;

  bool operator==(const Geometry &other) const {
    return window == other.window && divisor == other.divisor &&
           indexSpace == other.indexSpace;
  }
};

} // namespace mlir::pooling::detail

#endif // POOLING_LIB_DIALECT_IR_CANONICALIZATION_GEOMETRY_H
