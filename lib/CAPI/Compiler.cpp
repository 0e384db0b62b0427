//===- Compiler.cpp - Compiling and running in one process ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Compiler.h"

#include "Errors.h"

#include "pooling/Compiler/Compilation.h"
#include "pooling/Compiler/Orders.h"
#include "pooling/Compiler/Status.h"
#include "pooling/Compiler/TensorTypes.h"
#include "pooling/Support/Interrupts.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

static const Executable *unwrap(const PoolingExecutable *executable) {
  return reinterpret_cast<const Executable *>(executable);
}

static PoolingStatus reportNull(StringRef argument) {
  return report(makeArgumentError("'" + argument + "' is null"));
}

static bool haveSizes(ArrayRef<PoolingTensorType> types) {
  return llvm::any_of(
      types, [](const PoolingTensorType &type) { return type.rank > 0; });
}

static Expected<const PoolingFunction &>
getFunction(const PoolingExecutable *executable, int32_t position,
            const int64_t *inputSizes) {
  if (!executable)
    return makeArgumentError("'executable' is null");
  const PoolingModule &module = unwrap(executable)->getModule();
  if (position < 0 || position >= module.numFunctions)
    return makeArgumentError("there is no function " + Twine(position) +
                             " in a module of " + Twine(module.numFunctions));
  const PoolingFunction &function = module.functions[position];
  if (!inputSizes && haveSizes(getInputs(function)))
    return makeArgumentError("'inputSizes' is null");
  return function;
}

static Expected<Call> getCall(const PoolingExecutable *executable,
                              int32_t position, const int64_t *inputSizes,
                              const void *const *inputs,
                              const PoolingContext *context) {
  Expected<const PoolingFunction &> function =
      getFunction(executable, position, inputSizes);
  if (!function)
    return function.takeError();
  if (!inputs && function->numInputs > 0)
    return makeArgumentError("'inputs' is null");
  return Call{*function, inputSizes, inputs,
              context ? *context : PoolingContext{}};
}

static Expected<std::unique_ptr<Executable>>
compile(StringRef source, const char *const *settings, Progress progress) {
  CompileOptions options;
  std::optional<StringRef> orders;
  for (; settings && *settings; ++settings) {
    auto [name, value] = StringRef(*settings).split('=');
    if (name == "orders")
      orders = value;
    else if (Error error = options.set(name, value))
      return error;
  }
  Expected<Compilation> compilation =
      Compilation::parse({source, "<source>"}, options);
  if (!compilation)
    return compilation.takeError();
  if (orders)
    if (Error error = transposeSignature(compilation->getModule(), *orders))
      return error;
  return std::move(*compilation).load(progress);
}

PoolingStatus poolingCompile(const char *source, size_t size,
                             const char *const *options,
                             PoolingExecutable **executable) {
  return poolingCompileInterruptibly(source, size, options,
                                     /*shouldStop=*/nullptr,
                                     /*progress=*/nullptr,
                                     /*userData=*/nullptr, executable);
}

PoolingStatus poolingCompileInterruptibly(const char *source, size_t size,
                                          const char *const *options,
                                          PoolingInterruptHook shouldStop,
                                          PoolingProgressHook progress,
                                          void *userData,
                                          PoolingExecutable **executable) {
  if (!executable)
    return reportNull("executable");
  *executable = nullptr;
  if (!source)
    return reportNull("source");
  auto ask = [&] { return shouldStop && shouldStop(userData); };
  auto tell = [&](const std::string &line) {
    if (progress)
      progress(userData, line.c_str());
  };
  InterruptScope scope(ask);
  PoolingStatus status = report([&] {
    Expected<std::unique_ptr<Executable>> compiled =
        compile({source, size}, options, tell);
    if (compiled)
      *executable = reinterpret_cast<PoolingExecutable *>(compiled->release());
    return compiled.takeError();
  });
  if (!scope.hasStopped())
    return status;
  return report(
      makeError(POOLING_COMPILE_ERROR, "the compilation was interrupted"));
}

void poolingDestroy(PoolingExecutable *executable) {
  delete unwrap(executable);
}

const PoolingModule *poolingGetModule(const PoolingExecutable *executable) {
  return executable ? &unwrap(executable)->getModule() : nullptr;
}

PoolingStatus poolingGetDeviceContext(const PoolingExecutable *executable,
                                      int32_t device, PoolingContext *context) {
  if (!executable)
    return reportNull("executable");
  if (!context)
    return reportNull("context");
  return report(
      unwrap(executable)->getDeviceContext(device).moveInto(*context));
}

PoolingStatus poolingWait(const PoolingExecutable *executable) {
  if (!executable)
    return reportNull("executable");
  return report(unwrap(executable)->wait());
}

PoolingStatus poolingGetSizes(const PoolingExecutable *executable,
                              int32_t function, const int64_t *inputSizes,
                              int64_t *outputSizes, int64_t *workspaceBytes) {
  Expected<const PoolingFunction &> callee =
      getFunction(executable, function, inputSizes);
  if (!callee)
    return report(callee.takeError());
  if (!outputSizes && haveSizes(getOutputs(*callee)))
    return reportNull("outputSizes");
  if (!workspaceBytes)
    return reportNull("workspaceBytes");
  return report(
      unwrap(executable)
          ->getSizes(*callee, inputSizes, outputSizes, *workspaceBytes));
}

PoolingStatus poolingRun(const PoolingExecutable *executable, int32_t function,
                         const int64_t *inputSizes, const void *const *inputs,
                         void *const *outputs, void *workspace,
                         const PoolingContext *context) {
  Expected<Call> call =
      getCall(executable, function, inputSizes, inputs, context);
  if (!call)
    return report(call.takeError());
  if (!outputs && call->function.numOutputs > 0)
    return reportNull("outputs");
  return report(unwrap(executable)->run(*call, outputs, workspace));
}

PoolingStatus poolingCall(const PoolingExecutable *executable, int32_t function,
                          const int64_t *inputSizes, const void *const *inputs,
                          PoolingAllocator allocate, void *userData,
                          const PoolingContext *context) {
  Expected<Call> call =
      getCall(executable, function, inputSizes, inputs, context);
  if (!call)
    return report(call.takeError());
  if (!allocate)
    return reportNull("allocate");
  auto obtain = [&](int32_t output,
                    const PoolingTensorType &type) -> Expected<void *> {
    void *buffer = nullptr;
    if (PoolingStatus status = allocate(userData, output, &type, &buffer))
      return makeError(status, "the allocator refused a " + toString(type));
    return buffer;
  };
  return report([&] { return unwrap(executable)->run(*call, obtain); });
}
