//===- CUDATargets.cpp - The targets cuda and cuda-emulator ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CUDATargets.h"

#include "NativeExecutable.h"

#include "pooling-c/Cuda.h"
#include "pooling-c/Emulator.h"
#include "pooling/Codegen/GPU/NVVM/Toolkit.h"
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

  Error wait() const override { return askContexts(poolingCudaWait); }

private:
  Error invoke(const Call &call, void *const *outputs,
               void *workspace) const override {
    if (Error error = call.context.launch ? enqueue(call, outputs, workspace)
                                          : runOnCopies(call, outputs))
      return error;
    // An earlier call may have been on another GPU.
    return askContexts(poolingCudaPoll);
  }

  Error enqueue(const Call &call, void *const *outputs, void *workspace) const {
    PoolingStatus status =
        isOwn(call.context)
            ? poolingCudaRun(&call.context, &call.function, call.inputSizes,
                             call.inputs, outputs, workspace)
            : call.function.run(call.inputSizes, call.inputs, outputs,
                                workspace, &call.context);
    if (status == POOLING_BAD_INDEX)
      return makeError(status, poolingCudaLastError());
    return toError(call, status, poolingCudaLastError());
  }

  Error runOnCopies(const Call &call, void *const *outputs) const {
    Expected<PoolingContext> context =
        getDeviceContext(POOLING_CUDA_CURRENT_DEVICE);
    if (!context)
      return context.takeError();
    context->stream = call.context.stream;
    PoolingStatus status = poolingCudaRunOnCopies(
        &*context, &call.function, call.inputSizes, call.inputs, outputs);
    return toError(call, status, poolingCudaLastError());
  }

  /// A caller may also bring a launch hook of its own.
  bool isOwn(const PoolingContext &context) const {
    std::lock_guard lock(mutex);
    return llvm::any_of(contexts, [&](const auto &entry) {
      return entry.second.userData == context.userData;
    });
  }

  /// Returns the first failure of `ask` on any device's context.
  Error askContexts(PoolingStatus (*ask)(const PoolingContext *)) const {
    std::unique_lock lock(mutex);
    auto copies = llvm::to_vector<2>(llvm::make_second_range(contexts));
    lock.unlock();
    for (const PoolingContext &context : copies)
      if (PoolingStatus status = ask(&context))
        return makeError(status, poolingCudaLastError());
    return Error::success();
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
