//===- ROCmTargets.cpp - The targets rocm and rocm-emulator ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ROCmTargets.h"

#include "DeviceExecutable.h"

#include "pooling-c/Hip.h"
#include "pooling/Compiler/Status.h"
#include "pooling/Pipelines/ROCm.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

static ROCmOptions getROCmOptions(const CompileOptions &options) {
  return {options.cuda.chips, options.cuda.assumeAligned};
}

void pooling::buildForROCm(OpPassManager &pm, const CompileOptions &options,
                           StageRange stages) {
  buildROCmPipeline(pm, getROCmOptions(options), options.symbol, stages);
}

Expected<std::unique_ptr<Executable>>
pooling::createForROCm(LoadedModule module, const CompileOptions &) {
  static constexpr DeviceRuntime runtime = {POOLING_HIP_CURRENT_DEVICE,
                                            poolingHipCreateContext,
                                            poolingHipDestroyContext,
                                            poolingHipRun,
                                            poolingHipRunOnCopies,
                                            poolingHipPoll,
                                            poolingHipWait,
                                            poolingHipLastError};
  return createForDevice(std::move(module), runtime);
}

Error pooling::fitToAMDDevices(CompileOptions &options) {
  int32_t numDevices = 0;
  if (poolingHipCountDevices(&numDevices))
    return makeError(POOLING_DEVICE_ERROR, poolingHipLastError());
  if (!options.cuda.chips.empty())
    return Error::success();
  for (int32_t device : llvm::seq(numDevices)) {
    const char *chip = nullptr;
    if (poolingHipGetChip(device, &chip))
      return makeError(POOLING_DEVICE_ERROR, poolingHipLastError());
    options.cuda.chips.push_back(chip);
  }
  return Error::success();
}

void pooling::buildROCmImage(OpPassManager &pm, const CompileOptions &options,
                             StringRef form) {
  buildDevicePipeline(pm, getROCmOptions(options));
}

void pooling::buildForROCmEmulator(OpPassManager &pm,
                                   const CompileOptions &options,
                                   StageRange stages) {
  ROCmOptions rocm = getROCmOptions(options);
  rocm.forEmulator = true;
  // Waves of 64 are what the emulated CUDA target lacks.
  if (rocm.chips.empty())
    rocm.chips = {"gfx942"};
  buildROCmPipeline(pm, rocm, options.symbol, stages);
}
