//===- Buffers.h - The memrefs of a pool on tensors -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_BUFFERS_H
#define POOLING_LIB_CODEGEN_TILING_BUFFERS_H

#include "BoundPool.h"

namespace mlir::pooling {

/// Gives a pool on tensors the memrefs that its nest reads and writes, in a way
/// that upstream's One-Shot Bufferize understands.
class PoolBuffers {
public:
  /// Fills in the views and destinations of `whole`, and moves its builder to
  /// where the nest belongs. With `inPlace`, strided inputs are read where they
  /// lie, and results go straight to where their users want them. Otherwise all
  /// buffers are dense, and results are allocated.
  PoolBuffers(BoundPool &whole, bool inPlace);

  /// Replaces the uses of `results`, other than by tiles, by what the nest has
  /// written. Adds to `unused` the ops that this has made redundant.
  void replace(ValueRange results, SmallVectorImpl<Operation *> &unused) const;

private:
  /// A memref whose layout suits the nest, and the one that it stands for.
  struct View {
    Value memref, original;
    /// Whether `memref` is a copy; null if it never is.
    Value isCopy = {};
  };
  struct Destination {
    View view;
    /// The tensor that `view` belongs to, if any.
    Value tensor = {};
    /// The op that would have copied the result to `view`, if any.
    Operation *store = nullptr;
  };

  Value toBuffer(Value tensor, bool isDense, bool isWritten) const;
  View conform(Value memref, ArrayRef<bool> isContiguous, bool isRead,
               bool mustCopy = false) const;
  Destination findDestination(OpResult result, ArrayRef<bool> isContiguous);

  BoundPool &whole;
  ImplicitLocOpBuilder &b;
  SmallVector<Destination> destinations;
  /// The tensors that some result is written into.
  DenseSet<Value> claimed;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_BUFFERS_H
