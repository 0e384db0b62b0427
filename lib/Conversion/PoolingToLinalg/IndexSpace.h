//===- IndexSpace.h - How indices number positions --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_INDEXSPACE_H
#define LIB_CONVERSION_POOLINGTOLINALG_INDEXSPACE_H

#include "GenericBuilder.h"

namespace mlir::pooling {

/// Numbers positions over some dimensions of a shape, major to minor.
struct IndexSpace {
  IndexSpace(ArrayRef<int64_t> dims, ArrayRef<Index> shape);

  struct Entry {
    Value index, isInRange;
  };
  /// Reads the current element of `indices` as a `type`, which holds every
  /// index that is in range.
  Entry read(GenericBuilder &b, Value indices, Type type) const;

  /// Returns the number of a position, which has a coordinate of `type` for
  /// every dimension in `dims`.
  Value linearize(GenericBuilder &b, Type type,
                  function_ref<Value(int64_t dim)> getCoordinate) const;
  /// Returns the position that `index`, which is in range, names. Outside
  /// `dims` it is that of the parallel loops.
  SmallVector<Value> delinearize(GenericBuilder &b, Value index) const;

  SmallVector<int64_t> dims;
  /// The step of each dimension of the shape; 0 for those not in `dims`.
  Shape strides;
  Index size;
};

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_INDEXSPACE_H
