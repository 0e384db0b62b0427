//===- Executable.h - A module that is ready to run -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_COMPILER_EXECUTABLE_H
#define POOLING_COMPILER_EXECUTABLE_H

#include "pooling-c/Compiler.h"
#include "pooling/Compiler/Status.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace mlir::pooling {

/// A function of an executable, with the inputs of one call.
struct Call {
  const PoolingFunction &function;
  const int64_t *inputSizes;
  const void *const *inputs;
  /// Null hooks stand for the target's own.
  PoolingContext context;
};

/// Gives the memory for an output or for `POOLING_WORKSPACE`.
using Allocator = llvm::function_ref<llvm::Expected<void *>(
    int32_t output, const PoolingTensorType &type)>;

/// What pooling-c/Compiler.h describes. Errors are `StatusError`s.
class Executable {
public:
  virtual ~Executable() = default;

  virtual const PoolingModule &getModule() const = 0;
  virtual llvm::Expected<PoolingContext>
  getDeviceContext(int32_t device) const {
    return makeArgumentError("only the target 'cuda' takes buffers on a GPU");
  }
  virtual llvm::Error wait() const { return llvm::Error::success(); }

  virtual llvm::Error getSizes(const PoolingFunction &function,
                               const int64_t *inputSizes, int64_t *outputSizes,
                               int64_t &workspaceBytes) const = 0;

  /// Runs on buffers of the sizes that `getSizes` gives.
  virtual llvm::Error run(const Call &call, void *const *outputs,
                          void *workspace) const = 0;

  /// Runs on buffers from `allocate`.
  virtual llvm::Error run(const Call &call, Allocator allocate) const = 0;
};

} // namespace mlir::pooling

#endif // POOLING_COMPILER_EXECUTABLE_H
