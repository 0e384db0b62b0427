//===- Buffers.h - The memrefs of a pool on tensors -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_BUFFERS_H
#define POOLING_LIB_CODEGEN_TILING_BUFFERS_H

#include "Concatenations.h"

namespace mlir::pooling {

/// Gives pools on tensors the memrefs that their nest reads and writes, in a
/// way that upstream's One-Shot Bufferize understands.
class PoolBuffers {
public:
  /// Fills in the views and destinations of `pools`, and moves their builder to
  /// where the nest belongs. With `inPlace`, strided inputs are read where they
  /// lie, and results go straight to where their users want them. Otherwise all
  /// buffers are dense, and results are allocated. The tensors that `isStaged`
  /// accepts get null.
  PoolBuffers(MutableArrayRef<BoundPool> pools, bool inPlace,
              Concatenations &concatenations,
              function_ref<bool(Value)> isStaged);

  /// Replaces the uses of `results`, those of all pools in turn, by what the
  /// nest has written. Tiles keep theirs. Adds to `unused` the ops that this
  /// has made redundant.
  void replace(ValueRange results, SmallVectorImpl<Operation *> &unused) const;

private:
  /// A memref whose layout suits the nest, and the one that it stands for.
  struct View {
    Value memref, original;
    /// Whether `memref` is a copy; null if it never is.
    Value isCopy = {};
  };
  struct Destination {
    /// Null if the result has no buffer of its own.
    View view;
    /// The tensor that `view` belongs to, if any.
    Value tensor = {};
    /// The op that would have copied the result to `view`, if any.
    Operation *store = nullptr;
    /// What the nest gives in `view`, if that is more than the result.
    Value inserted = {};
  };

  Value toBuffer(Value tensor, bool isDense, bool isWritten) const;
  View conform(Value memref, ArrayRef<bool> isContiguous, bool isRead,
               bool mustCopy = false) const;
  bool claim(Value tensor);
  Destination findDestination(const Pool &pool, OpResult result,
                              ArrayRef<bool> isContiguous);
  Destination findDenseSlice(BoundPool &whole, OpResult result);
  Destination allocate(OpResult result, Value like);

  MutableArrayRef<BoundPool> pools;
  TargetAttr target;
  ImplicitLocOpBuilder &b;
  SmallVector<Destination> destinations;
  /// The tensors that some result is written into.
  DenseSet<Value> claimed;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_BUFFERS_H
