//===- FlatMemRef.h - Scalar and vector accesses ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_BUILDERS_FLATMEMREF_H
#define POOLING_LIB_CODEGEN_BUILDERS_FLATMEMREF_H

#include "Mask.h"

#include "pooling/Codegen/Dialect/Codegen.h"

#include "mlir/IR/TypeUtilities.h"

namespace mlir::pooling {

/// Where the lanes of a vector lie along one dimension.
struct Coordinate {
  Index first;
  /// What each lane adds, as constants or as a vector. With neither, all lanes
  /// are at `first`.
  SmallVector<int64_t, 0> steps = {};
  Value perLane = nullptr;

  bool isUniform() const { return steps.empty() && !perLane; }
  Index getFirstLane() const { return first + (steps.empty() ? 0 : steps[0]); }
};

/// A strided memref, viewed as one run of memory. The taps of a tile are then
/// one base plus constants, and neighbouring dimensions can act as one.
class FlatMemRef {
public:
  FlatMemRef(ImplicitLocOpBuilder &b, TargetAttr target, Value memref);
  /// Takes `sizes` for those of `memref`, which may know less. Contiguous
  /// dimensions may be merged into the last of them.
  FlatMemRef(ImplicitLocOpBuilder &b, TargetAttr target, Value memref,
             ArrayRef<Index> sizes);

  /// Returns this memory as a part of a larger tensor, from `origin` on.
  FlatMemRef movedTo(ArrayRef<Index> origin) const;

  /// Is signless, as is all that is loaded and stored.
  Type getElementType() const;
  /// The offset of the tensor's first element, which a part need not hold.
  const Index &getBase() const { return base; }
  /// The length of the run, including any gaps between rows.
  const Index &getNumElements() const { return numElements; }
  const Index &getSize(unsigned dim) const { return sizes[dim]; }
  const Index &getStride(unsigned dim) const { return strides[dim]; }
  Index getOffset(ArrayRef<Index> position) const;
  /// Returns the offset of the first lane.
  Index getLaneOffset(ArrayRef<Coordinate> position) const;

  /// Loads `lanes` neighbouring elements. Any value comes back where `mask` is
  /// off, but no access leaves the buffer.
  Value load(const Index &offset, int64_t lanes, Mask mask = {}) const;
  Value gather(Value offsets, Mask mask) const;
  /// Gathers at constant `steps` from `offset`, by loads and shuffles. If
  /// `mask` is on for any lane, all must lie in the buffer.
  Value gatherNear(const Index &offset, ArrayRef<int64_t> steps,
                   Mask mask) const;
  /// Fetches `count` elements, which need not lie in the buffer.
  void prefetch(const Index &offset, int64_t count = 1) const;
  void store(Value value, const Index &offset) const;
  /// Stores only the first `count` lanes, which unless constant are not all.
  void store(Value value, const Index &offset, const Index &count) const;

private:
  /// Returns what `build` does if `condition` holds, and else what `orElse`
  /// does.
  Value choose(Value condition, Type type, function_ref<Value()> build,
               function_ref<Value()> orElse) const;
  Value loadClipped(const Index &offset, VectorType type) const;
  Value loadPlain(const Index &offset, int64_t lanes) const;
  /// Returns the alignment that an access of `type` is known to have, if any.
  llvm::MaybeAlign getAlignment(Type type) const;
  Type getStoredType(int64_t lanes) const {
    return getLanesType(getElementTypeOrSelf(flat), lanes);
  }

  ImplicitLocOpBuilder &b;
  TargetAttr target;
  Value flat;
  SmallVector<Index> sizes, strides;
  Index numElements = 1, base;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_BUILDERS_FLATMEMREF_H
