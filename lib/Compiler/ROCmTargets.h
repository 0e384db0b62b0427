//===- ROCmTargets.h - The targets rocm and rocm-emulator -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_ROCMTARGETS_H
#define POOLING_LIB_COMPILER_ROCMTARGETS_H

#include "Targets.h"

namespace mlir::pooling {

void buildForROCm(OpPassManager &pm, const CompileOptions &options,
                  StageRange stages);
llvm::Expected<std::unique_ptr<Executable>>
createForROCm(LoadedModule module, const CompileOptions &options);
/// Compiles only for the GPUs of this machine, unless chips have been named.
/// Fails if there is none.
llvm::Error fitToAMDDevices(CompileOptions &options);
inline constexpr StringLiteral kROCmImageForms[] = {"hsaco"};
void buildROCmImage(OpPassManager &pm, const CompileOptions &options,
                    StringRef form);

void buildForROCmEmulator(OpPassManager &pm, const CompileOptions &options,
                          StageRange stages);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_ROCMTARGETS_H
