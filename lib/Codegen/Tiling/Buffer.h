//===- Buffer.h - Scalar and vector accesses to a tensor --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_BUFFER_H
#define POOLING_LIB_CODEGEN_TILING_BUFFER_H

#include "pooling/Window/Index.h"

#include "mlir/IR/TypeUtilities.h"

namespace mlir::pooling {

/// Returns a vector of `lanes` elements, or for one lane the element itself.
Type getLanesType(Type element, int64_t lanes);
/// Repeats a scalar in each of `lanes`; a vector stays as it is.
Value broadcastToLanes(ImplicitLocOpBuilder &b, Value value, int64_t lanes);

/// Where a computation counts. Elsewhere its positions may be out of bounds.
struct Mask {
  /// Conditions on all lanes together and on each lane; null stands for true.
  Value uniform, perLane;

  Mask narrow(ImplicitLocOpBuilder &b, Value condition) const;
  Value select(ImplicitLocOpBuilder &b, Value inside, Value outside) const;
};

/// A tensor in memory. It is viewed flat, so that the taps of a tile are one
/// base plus constants, and neighbouring dimensions can act as one.
class Buffer {
public:
  Buffer(ImplicitLocOpBuilder &b, Value memref, ArrayRef<Index> sizes);

  /// Returns this buffer as a part of a larger tensor, from `origin` on.
  Buffer movedTo(ArrayRef<Index> origin) const;
  /// Returns this tensor with its elements from `first` on held by `storage`.
  Buffer withPartIn(const Buffer &storage, const Index &first) const;

  Type getElementType() const { return getElementTypeOrSelf(flat); }
  /// The offset of the tensor's first element, which a part need not hold.
  const Index &getBase() const { return base; }

  const Index &getSize(unsigned dim) const { return sizes[dim]; }
  const Index &getStride(unsigned dim) const { return strides[dim]; }
  Index getOffset(ArrayRef<Index> position) const;

  /// Loads `lanes` neighbouring elements. Any value comes back where `mask` is
  /// off, but no access leaves the buffer.
  Value load(const Index &offset, int64_t lanes, Mask mask = {}) const;
  Value gather(Value offsets, Mask mask) const;
  /// Gathers constant `columns` of the row at `offset`, by loads and shuffles.
  Value gatherFromRow(const Index &offset, ArrayRef<int64_t> columns,
                      Mask mask) const;
  /// The element need not lie in the buffer.
  void prefetch(const Index &offset) const;
  void store(Value value, const Index &offset) const;

private:
  ImplicitLocOpBuilder &b;
  Value flat;
  SmallVector<Index> sizes, strides;
  Index numElements = 1, base;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_BUFFER_H
