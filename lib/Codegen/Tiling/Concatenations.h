//===- Concatenations.h - Write results into a concatenation ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_CONCATENATIONS_H
#define POOLING_LIB_CODEGEN_TILING_CONCATENATIONS_H

#include "BoundPool.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::pooling {

/// The buffers of the `tensor.concat` ops that nests write their results into.
class Concatenations {
public:
  /// If only a concatenation reads `result` of `whole`, makes its buffer the
  /// result's destination. The nest will be at the builder of `whole`.
  bool bind(BoundPool &whole, OpResult result);

  /// Copies the other operands in, and replaces each concatenation by its
  /// buffer. Adds it to `unused`.
  void replace(SmallVectorImpl<Operation *> &unused) const;

private:
  struct Buffer {
    Value memref;
    /// The operands that nests write.
    DenseSet<unsigned> written;
  };
  llvm::MapVector<Operation *, Buffer> buffers;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_CONCATENATIONS_H
