//===- Memory.h - Memrefs as pointers ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_GPU_OPENCL_MEMORY_H
#define POOLING_LIB_CODEGEN_GPU_OPENCL_MEMORY_H

#include "Emitter.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::pooling::opencl {

/// Writes accesses. A view of a buffer leaves no statement: each access adds up
/// its offset, and the driver's compiler shares what they have in common.
class MemoryPrinter {
public:
  explicit MemoryPrinter(Emitter &out) : out(out) {}

  /// Makes `memref`, which is dense and static, stand for the array `pointer`.
  void bind(Value memref, StringRef pointer);
  /// Writes the array behind an allocation or an attribution.
  void declare(Value memref, bool isLocal);

  /// Writes `op` and returns true, or returns false if it does not know the op.
  bool print(Operation *op);

private:
  struct View {
    std::string pointer;
    OpFoldResult offset;
    SmallVector<OpFoldResult> sizes, strides;
  };

  /// Returns the offset of `indices` from the pointer, and then `lane` further.
  std::string getOffset(Value memref, ValueRange indices,
                        int64_t lane = 0) const;
  /// Returns the elements that the lanes of a masked access or a gather name.
  SmallVector<std::string> getElements(Value memref, ValueRange indices,
                                       int64_t lanes, Value steps) const;

  void load(Value result, Value memref, ValueRange indices);
  void store(Value value, Value memref, ValueRange indices);
  template <typename AccessOp>
  bool loadLanes(AccessOp op, ValueRange indices, Value steps);
  template <typename AccessOp>
  bool storeLanes(AccessOp op, ValueRange indices, Value steps);
  bool update(memref::AtomicRMWOp op);
  bool printView(Operation *op);

  Emitter &out;
  DenseMap<Value, View> views;
};

} // namespace mlir::pooling::opencl

#endif // POOLING_LIB_CODEGEN_GPU_OPENCL_MEMORY_H
