//===- Emulator.cpp - The emulator's launch hook --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Emulator.h"

#include "Grid.h"
#include "KernelCache.h"
#include "Memory.h"
#include "pooling/Runtime/LaunchLimits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

using namespace llvm;
using namespace mlir::pooling;
using namespace mlir::pooling::emulator;

static constexpr uint64_t kMaxSharedBytes = uint64_t{48} << 10;

static thread_local std::string lastError;

struct PoolingEmulator {
  /// Shared memory is a variable of the compiled kernel, so only one block may
  /// run at a time.
  std::mutex mutex;
  KernelCache kernels;
};

namespace {
/// The `userData` of the launch hook.
struct Run {
  Error launch(const void *image, StringRef name, int64_t gridSize,
               int32_t blockSize, void **arguments);

  KernelCache &kernels;
  Memory memory;
};
} // namespace

Error Run::launch(const void *image, StringRef name, int64_t gridSize,
                  int32_t blockSize, void **arguments) {
  if (std::optional<std::string> problem =
          checkLaunchLimits(gridSize, blockSize))
    return createStringError(*problem);
  Expected<const Kernel &> kernel = kernels.get(image, name);
  if (!kernel)
    return kernel.takeError();
  if (blockSize > kernel->maxBlockSize)
    return createStringError(formatv("it takes at most {0} threads, not {1}",
                                     kernel->maxBlockSize, blockSize));
  if (kernel->sharedBytes > kMaxSharedBytes)
    return createStringError(
        formatv("a block has at most {0} bytes of shared memory, not {1}",
                kMaxSharedBytes, kernel->sharedBytes));
  return runGrid(*kernel, gridSize, blockSize, arguments, memory);
}

static PoolingStatus launch(const PoolingContext *context, const void *image,
                            const char *name, int64_t gridSize,
                            int32_t blockSize, void **arguments) {
  Error error = static_cast<Run *>(context->userData)
                    ->launch(image, name, gridSize, blockSize, arguments);
  if (!error)
    return POOLING_SUCCESS;
  lastError = formatv("kernel {0}: {1}", name, toString(std::move(error)));
  return POOLING_DEVICE_ERROR;
}

static uint64_t getElementSize(PoolingElementType type) {
  switch (type) {
  case POOLING_F64:
  case POOLING_I64:
  case POOLING_U64:
    return 8;
  case POOLING_F32:
  case POOLING_I32:
  case POOLING_U32:
    return 4;
  case POOLING_F16:
  case POOLING_BF16:
  case POOLING_I16:
  case POOLING_U16:
    return 2;
  case POOLING_I8:
  case POOLING_U8:
    return 1;
  }
  llvm_unreachable("unknown element type");
}

static void addTensors(std::vector<Buffer> &buffers,
                       ArrayRef<PoolingTensorType> types, const int64_t *sizes,
                       const void *const *addresses, bool areOutputs) {
  for (auto [index, type] : enumerate(types)) {
    uint64_t size = getElementSize(type.elementType);
    for (int32_t dim = 0; dim < type.rank; ++dim)
      size *= *sizes++;
    buffers.push_back(
        {formatv("{0} {1}", areOutputs ? "output" : "input", index),
         reinterpret_cast<uintptr_t>(addresses[index]), size, areOutputs});
  }
}

PoolingEmulator *poolingEmulatorCreate() { return new PoolingEmulator(); }

void poolingEmulatorDestroy(PoolingEmulator *emulator) { delete emulator; }

PoolingStatus poolingEmulatorRun(PoolingEmulator *emulator,
                                 const PoolingFunction *function,
                                 const int64_t *inputSizes,
                                 const void *const *inputs,
                                 void *const *outputs, void *workspace,
                                 PoolingTraffic *traffic) {
  ArrayRef inputTypes(function->inputs, function->numInputs);
  ArrayRef outputTypes(function->outputs, function->numOutputs);
  std::vector<int64_t> outputSizes;
  for (const PoolingTensorType &type : outputTypes)
    outputSizes.resize(outputSizes.size() + type.rank);
  int64_t workspaceBytes = 0;
  const char *message = nullptr;
  if (PoolingStatus status = function->shapes(inputSizes, outputSizes.data(),
                                              &workspaceBytes, &message))
    return status;

  std::vector<Buffer> buffers;
  addTensors(buffers, inputTypes, inputSizes, inputs, /*areOutputs=*/false);
  addTensors(buffers, outputTypes, outputSizes.data(), outputs,
             /*areOutputs=*/true);
  buffers.push_back({"the workspace", reinterpret_cast<uintptr_t>(workspace),
                     static_cast<uint64_t>(workspaceBytes), true});

  std::lock_guard lock(emulator->mutex);
  Run run{emulator->kernels, Memory(std::move(buffers), traffic)};
  PoolingContext context = {};
  context.launch = launch;
  context.userData = &run;
  PoolingStatus status =
      function->run(inputSizes, inputs, outputs, workspace, &context);
  if (status == POOLING_SUCCESS && function->reportsBadIndex &&
      *static_cast<const int32_t *>(workspace))
    return POOLING_BAD_INDEX;
  return status;
}

const char *poolingEmulatorLastError() { return lastError.c_str(); }
