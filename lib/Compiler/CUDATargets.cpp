//===- CUDATargets.cpp - The targets cuda and cuda-emulator ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CUDATargets.h"

#include "DeviceExecutable.h"

#include "pooling-c/Cuda.h"
#include "pooling/Codegen/GPU/NVVM/Toolkit.h"
#include "pooling/Compiler/Status.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

static Error takeDriverError() {
  return makeError(POOLING_DEVICE_ERROR, poolingCudaLastError());
}

Expected<std::unique_ptr<Executable>>
pooling::createForCUDA(LoadedModule module, const CompileOptions &) {
  static constexpr DeviceRuntime runtime = {POOLING_CUDA_CURRENT_DEVICE,
                                            poolingCudaCreateContext,
                                            poolingCudaDestroyContext,
                                            poolingCudaRun,
                                            poolingCudaRunOnCopies,
                                            poolingCudaPoll,
                                            poolingCudaWait,
                                            poolingCudaLastError};
  return createForDevice(std::move(module), runtime);
}

Error pooling::fitToDevices(CompileOptions &options) {
  int32_t numDevices = 0, driverVersion = 0;
  if (poolingCudaCountDevices(&numDevices) ||
      poolingCudaGetDriverVersion(&driverVersion))
    return takeDriverError();
  SmallVector<std::string> chips;
  for (int32_t device : llvm::seq(numDevices))
    if (int32_t chip = 0; !poolingCudaGetChip(device, &chip))
      chips.push_back(getDefaultChipFor(chip));
  if (chips.empty())
    return takeDriverError();
  if (options.cuda.chips.empty())
    options.cuda.chips = std::move(chips);
  std::optional<Toolkit> toolkit = Toolkit::find();
  if (toolkit && !toolkit->suitsDriver(driverVersion))
    options.cuda.format = ImageFormat::PTX;
  return Error::success();
}

void pooling::buildForCUDA(OpPassManager &pm, const CompileOptions &options,
                           StageRange stages) {
  buildCUDAPipeline(pm, options.cuda, options.symbol, stages);
}

void pooling::buildCUDAImage(OpPassManager &pm, const CompileOptions &options,
                             StringRef form) {
  CUDAOptions cuda = options.cuda;
  cuda.format = form == "ptx" ? ImageFormat::PTX : ImageFormat::Fatbin;
  buildDevicePipeline(pm, cuda);
}

void pooling::buildForEmulator(OpPassManager &pm, const CompileOptions &options,
                               StageRange stages) {
  CUDAOptions cuda = options.cuda;
  cuda.format = ImageFormat::Bitcode;
  buildCUDAPipeline(pm, cuda, options.symbol, stages);
}
