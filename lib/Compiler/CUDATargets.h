//===- CUDATargets.h - The targets cuda and cuda-emulator -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_CUDATARGETS_H
#define POOLING_LIB_COMPILER_CUDATARGETS_H

#include "Targets.h"

namespace mlir::pooling {

void buildForCUDA(OpPassManager &pm, const CompileOptions &options,
                  StageRange stages);
llvm::Expected<std::unique_ptr<Executable>>
createForCUDA(LoadedModule module, const CompileOptions &options);
/// Compiles only for the GPUs of this machine, unless chips have been named,
/// and to PTX if the driver could not load the toolkit's machine code. Fails if
/// no GPU will do.
llvm::Error fitToDevices(CompileOptions &options);
inline constexpr StringLiteral kCUDAImageForms[] = {"fatbin", "ptx"};
void buildCUDAImage(OpPassManager &pm, const CompileOptions &options,
                    StringRef form);

void buildForEmulator(OpPassManager &pm, const CompileOptions &options,
                      StageRange stages);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_CUDATARGETS_H
