//===- DeviceExecutable.cpp - Code that launches on a GPU -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "DeviceExecutable.h"

#include "NativeExecutable.h"

#include "pooling-c/Emulator.h"
#include "pooling/Compiler/Status.h"

#include <map>
#include <mutex>

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

namespace {
class DeviceExecutable : public NativeExecutable {
public:
  DeviceExecutable(LoadedModule module, const DeviceRuntime &runtime)
      : NativeExecutable(std::move(module)), runtime(runtime) {}
  ~DeviceExecutable() override {
    for (auto &[device, context] : contexts)
      runtime.destroyContext(&context);
  }

  Expected<PoolingContext> getDeviceContext(int32_t device) const override {
    std::lock_guard lock(mutex);
    if (auto found = contexts.find(device); found != contexts.end())
      return found->second;
    PoolingContext context;
    if (runtime.createContext(device, &context))
      return makeError(POOLING_DEVICE_ERROR, runtime.getLastError());
    return contexts[device] = context;
  }

  Error wait() const override { return askContexts(runtime.wait); }

private:
  Error invoke(const Call &call, void *const *outputs,
               void *workspace) const override {
    if (Error error = call.context.launch ? enqueue(call, outputs, workspace)
                                          : runOnCopies(call, outputs))
      return error;
    // An earlier call may have been on another GPU.
    return askContexts(runtime.poll);
  }

  Error enqueue(const Call &call, void *const *outputs, void *workspace) const {
    PoolingStatus status =
        isOwn(call.context)
            ? runtime.run(&call.context, &call.function, call.inputSizes,
                          call.inputs, outputs, workspace)
            : call.function.run(call.inputSizes, call.inputs, outputs,
                                workspace, &call.context);
    if (status == POOLING_BAD_INDEX)
      return makeError(status, runtime.getLastError());
    return toError(call, status, runtime.getLastError());
  }

  Error runOnCopies(const Call &call, void *const *outputs) const {
    Expected<PoolingContext> context = getDeviceContext(runtime.currentDevice);
    if (!context)
      return context.takeError();
    context->stream = call.context.stream;
    PoolingStatus status = runtime.runOnCopies(
        &*context, &call.function, call.inputSizes, call.inputs, outputs);
    return toError(call, status, runtime.getLastError());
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
        return makeError(status, runtime.getLastError());
    return Error::success();
  }

  const DeviceRuntime &runtime;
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

std::unique_ptr<Executable>
pooling::createForDevice(LoadedModule module, const DeviceRuntime &runtime) {
  return std::make_unique<DeviceExecutable>(std::move(module), runtime);
}

Expected<std::unique_ptr<Executable>>
pooling::createForEmulator(LoadedModule module, const CompileOptions &) {
  return std::make_unique<EmulatedExecutable>(std::move(module));
}
