//===- NativeExecutable.h - Running generated code --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_NATIVEEXECUTABLE_H
#define POOLING_LIB_COMPILER_NATIVEEXECUTABLE_H

#include "LoadedModule.h"

#include "pooling/Compiler/Executable.h"

namespace mlir::pooling {

/// Asks the shape function and checks the buffers. A target adds the call of
/// the kernel, and its members are destroyed before the code is unloaded.
class NativeExecutable : public Executable {
public:
  explicit NativeExecutable(LoadedModule module) : module(std::move(module)) {}

  const PoolingModule &getModule() const final { return module.getTable(); }
  llvm::Error getSizes(const PoolingFunction &function,
                       const int64_t *inputSizes, int64_t *outputSizes,
                       int64_t &workspaceBytes) const final;
  llvm::Error run(const Call &call, void *const *outputs,
                  void *workspace) const final;
  llvm::Error run(const Call &call, Allocator allocate) const final;

protected:
  /// Calls the kernel on buffers that have passed all checks.
  virtual llvm::Error invoke(const Call &call, void *const *outputs,
                             void *workspace) const = 0;

  /// Explains the `status` of a kernel. `deviceError` is what the target's
  /// runtime says of a `POOLING_DEVICE_ERROR`.
  static llvm::Error toError(const Call &call, PoolingStatus status,
                             llvm::StringRef deviceError = "");

private:
  LoadedModule module;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_NATIVEEXECUTABLE_H
