//===- OpenCLTarget.h - The target opencl -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_OPENCLTARGET_H
#define POOLING_LIB_COMPILER_OPENCLTARGET_H

#include "Targets.h"

namespace mlir::pooling {

void buildForOpenCL(OpPassManager &pm, const CompileOptions &options,
                    StageRange stages);
llvm::Expected<std::unique_ptr<Executable>>
createForOpenCL(LoadedModule module, const CompileOptions &options);
/// Describes the chosen device by its own limits, unless a chip has been named.
llvm::Error fitToOpenCLDevice(CompileOptions &options);
inline constexpr StringLiteral kOpenCLImageForms[] = {"opencl"};
void buildOpenCLImage(OpPassManager &pm, const CompileOptions &options,
                      StringRef form);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_OPENCLTARGET_H
