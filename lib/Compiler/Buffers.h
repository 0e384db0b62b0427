//===- Buffers.h - Checks on the buffers of a call --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_BUFFERS_H
#define POOLING_LIB_COMPILER_BUFFERS_H

#include "pooling/Compiler/Executable.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::pooling {

using TensorTypes = llvm::SmallVector<PoolingTensorType, 4>;

/// Returns `types` with the sizes that the list `sizes` gives them.
TensorTypes withSizes(llvm::ArrayRef<PoolingTensorType> types,
                      const int64_t *sizes);

/// Returns the length of a list of the sizes of `types`.
size_t countSizes(llvm::ArrayRef<PoolingTensorType> types);

/// Collects the buffers of a call, and refuses those that a kernel must not be
/// given.
class BufferChecker {
public:
  /// Must come before the buffers that are written.
  llvm::Error addInputs(const Call &call);
  /// `output` may be `POOLING_WORKSPACE`.
  llvm::Error addOutput(int32_t output, const PoolingTensorType &type,
                        const void *data);

private:
  struct Buffer {
    std::string getName() const;

    bool isInput;
    int32_t number;
    uintptr_t begin;
    uintptr_t end;
  };

  llvm::Error add(bool isInput, int32_t number, const PoolingTensorType &type,
                  const void *data);

  llvm::SmallVector<Buffer, 8> buffers;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_BUFFERS_H
