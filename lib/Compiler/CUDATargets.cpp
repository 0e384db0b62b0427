//===- CUDATargets.cpp - The targets cuda and cuda-emulator ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CUDATargets.h"

#include "NativeExecutable.h"

#include "pooling-c/Cuda.h"
#include "pooling-c/Emulator.h"
#include "pooling/Compiler/Status.h"

#include <map>
#include <mutex>

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

static Error takeDriverError() {
  return makeError(POOLING_DEVICE_ERROR, poolingCudaLastError());
}

namespace {
class CUDAExecutable : public NativeExecutable {
public:
  using NativeExecutable::NativeExecutable;
  ~CUDAExecutable() override {
    for (auto &[device, context] : contexts)
      poolingCudaDestroyContext(&context);
  }

  Expected<PoolingContext> getDeviceContext(int32_t device) const override {
    std::lock_guard lock(mutex);
    if (auto found = contexts.find(device); found != contexts.end())
      return found->second;
    PoolingContext context;
    if (poolingCudaCreateContext(device, &context))
      return takeDriverError();
    return contexts[device] = context;
  }

private:
  Error invoke(const Call &call, void *const *outputs,
               void *workspace) const override {
    PoolingStatus status;
    if (call.context.launch) {
      status = call.function.run(call.inputSizes, call.inputs, outputs,
                                 workspace, &call.context);
    } else {
      Expected<PoolingContext> context =
          getDeviceContext(POOLING_CUDA_CURRENT_DEVICE);
      if (!context)
        return context.takeError();
      context->stream = call.context.stream;
      status = poolingCudaRunOnCopies(&*context, &call.function,
                                      call.inputSizes, call.inputs, outputs);
    }
    return toError(call, status, poolingCudaLastError());
  }

  mutable std::mutex mutex;
  mutable std::map<int32_t, PoolingContext> contexts;
};

class EmulatedExecutable : public NativeExecutable {
public:
  using NativeExecutable::NativeExecutable;

private:
  Error invoke(const Call &call, void *const *outputs,
               void *workspace) const override {
    PoolingStatus status =
        poolingEmulatorRun(emulator.get(), &call.function, call.inputSizes,
                           call.inputs, outputs, workspace);
    return toError(call, status, poolingEmulatorLastError());
  }

  std::unique_ptr<PoolingEmulator, decltype(&poolingEmulatorDestroy)> emulator{
      poolingEmulatorCreate(), poolingEmulatorDestroy};
};
} // namespace

Expected<std::unique_ptr<Executable>>
pooling::createForCUDA(LoadedModule module) {
  return std::make_unique<CUDAExecutable>(std::move(module));
}

Expected<std::unique_ptr<Executable>>
pooling::createForEmulator(LoadedModule module) {
  return std::make_unique<EmulatedExecutable>(std::move(module));
}

Error pooling::chooseChips(CompileOptions &options) {
  int32_t numDevices = 0;
  if (poolingCudaCountDevices(&numDevices))
    return takeDriverError();
  SmallVector<std::string> chips;
  for (int32_t device : llvm::seq(numDevices))
    if (int32_t chip = 0; !poolingCudaGetChip(device, &chip))
      chips.push_back(getDefaultChipFor(chip));
  if (chips.empty())
    return takeDriverError();
  if (options.cuda.chips.empty())
    options.cuda.chips = std::move(chips);
  return Error::success();
}

void pooling::buildForCUDA(OpPassManager &pm, const CompileOptions &options,
                           StageRange stages) {
  buildCUDAPipeline(pm, options.cuda, options.symbol, stages);
}

void pooling::buildForEmulator(OpPassManager &pm, const CompileOptions &options,
                               StageRange stages) {
  CUDAOptions cuda = options.cuda;
  cuda.format = ImageFormat::Bitcode;
  buildCUDAPipeline(pm, cuda, options.symbol, stages);
}
