//===- DeviceExecutable.h - Code that launches on a GPU ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_DEVICEEXECUTABLE_H
#define POOLING_LIB_COMPILER_DEVICEEXECUTABLE_H

#include "Targets.h"

#include "pooling-c/Cuda.h"
#include "pooling/Compiler/Executable.h"

namespace mlir::pooling {

/// The functions of Cuda.h, or their namesakes in Hip.h.
struct DeviceRuntime {
  int32_t currentDevice;
  decltype(&poolingCudaCreateContext) createContext;
  decltype(&poolingCudaDestroyContext) destroyContext;
  decltype(&poolingCudaRun) run;
  decltype(&poolingCudaRunOnCopies) runOnCopies;
  decltype(&poolingCudaPoll) poll;
  decltype(&poolingCudaWait) wait;
  decltype(&poolingCudaLastError) getLastError;
};

std::unique_ptr<Executable> createForDevice(LoadedModule module,
                                            const DeviceRuntime &runtime);

llvm::Expected<std::unique_ptr<Executable>>
createForEmulator(LoadedModule module, const CompileOptions &options);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_DEVICEEXECUTABLE_H
