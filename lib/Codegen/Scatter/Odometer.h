//===- Odometer.h - The coordinates of consecutive windows ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A vector takes consecutive windows wherever their rows and planes end, so
// short rows leave no lane idle. Each lane then has its own coordinates. They
// advance like digits, with a carry and without a division:
//
//   row      0 0 0 1      1 1 2 2      for 4 lanes and rows of 3 windows
//   column   0 1 2 0  ->  1 2 0 1
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_ODOMETER_H
#define POOLING_LIB_CODEGEN_SCATTER_ODOMETER_H

#include "pooling/Window/Index.h"

namespace mlir::pooling {

/// Does arithmetic on the row-major numbers of windows, one in each lane.
class Odometer {
public:
  /// A coordinate for each dimension, and then the offset of the window's plane
  /// in the result. That offset may wrap around.
  using Reading = SmallVector<Value>;

  /// There are `sizes` windows. Each step along the dimensions before
  /// `firstAxis` goes `planeSize` elements on in the result.
  Odometer(ImplicitLocOpBuilder &b, ArrayRef<Index> sizes, unsigned firstAxis,
           Index planeSize, VectorType type);

  /// Returns the window `number` in all lanes.
  Reading broadcast(const Index &number) const;
  /// Returns the windows from `number` on, with offsets from `origin`.
  Reading countFrom(const Index &number, const Index &origin) const;
  Reading add(ArrayRef<Value> lhs, ArrayRef<Value> rhs) const;
  Value splat(const Index &index) const;

private:
  ImplicitLocOpBuilder &b;
  SmallVector<Index> sizes;
  unsigned firstAxis;
  Index planeSize;
  VectorType type;
  Reading laneNumbers;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_ODOMETER_H
