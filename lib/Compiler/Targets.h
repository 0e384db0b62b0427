//===- Targets.h - What differs between targets -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_TARGETS_H
#define POOLING_LIB_COMPILER_TARGETS_H

#include "LoadedModule.h"

#include "pooling/Compiler/Compilation.h"

namespace mlir::pooling {

struct Target {
  /// The interpreter has a name, and neither of the functions.
  bool isInterpreted() const { return !buildPipeline; }
  bool usesGPU() const { return buildImagePipeline; }
  bool hasRealTimes() const {
    return !isInterpreted() && !name.ends_with("-emulator");
  }

  StringLiteral name;
  /// Adds `stages`, of which the last is the host's code in the LLVM dialect.
  void (*buildPipeline)(OpPassManager &pm, const CompileOptions &options,
                        StageRange stages);
  /// Gives that code the hooks that it calls.
  llvm::Expected<std::unique_ptr<Executable>> (*createExecutable)(
      LoadedModule module, const CompileOptions &options);
  /// Fits `options` to this machine's devices, if the target needs any.
  llvm::Error (*prepareToLoad)(CompileOptions &options) = nullptr;
  /// The forms in which its device code can be written alone.
  ArrayRef<StringLiteral> imageForms = {};
  /// Takes `Stage::Outlined` to a `gpu.binary` in one of those forms.
  void (*buildImagePipeline)(OpPassManager &pm, const CompileOptions &options,
                             StringRef form) = nullptr;
};

llvm::Expected<const Target &> findTarget(StringRef name);

/// Finds the target that has `form` among its `imageForms`.
llvm::Expected<const Target &> findTargetOfImage(StringRef form);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_TARGETS_H
