//===- Emulator.cpp - The emulator's launch hook --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Emulator.h"

#include "Grid.h"
#include "KernelCache.h"
#include "Memory.h"
#include "pooling/Runtime/BufferSizes.h"
#include "pooling/Runtime/LaunchLimits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

using namespace llvm;
using namespace mlir::pooling;
using namespace mlir::pooling::emulator;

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
  int64_t maxBlocks;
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
  if (kernel->sharedBytes > kernel->maxSharedBytes)
    return createStringError(
        formatv("a block has at most {0} bytes of shared memory, not {1}",
                kernel->maxSharedBytes, kernel->sharedBytes));
  return runGrid(*kernel, gridSize, blockSize, arguments, memory, maxBlocks);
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

static void addTensors(std::vector<Buffer> &buffers, ArrayRef<uint64_t> sizes,
                       const void *const *addresses, bool areOutputs) {
  for (auto [index, size] : enumerate(sizes))
    buffers.push_back(
        {formatv("{0} {1}", areOutputs ? "output" : "input", index),
         reinterpret_cast<uintptr_t>(addresses[index]), size, areOutputs});
}

PoolingEmulator *poolingEmulatorCreate() { return new PoolingEmulator(); }

void poolingEmulatorDestroy(PoolingEmulator *emulator) { delete emulator; }

PoolingStatus poolingEmulatorRun(PoolingEmulator *emulator,
                                 const PoolingFunction *function,
                                 const int64_t *inputSizes,
                                 const void *const *inputs,
                                 void *const *outputs, void *workspace) {
  return poolingEmulatorMeasure(emulator, function, inputSizes, inputs, outputs,
                                workspace, kMaxGridSize, /*traffic=*/nullptr);
}

PoolingStatus poolingEmulatorMeasure(
    PoolingEmulator *emulator, const PoolingFunction *function,
    const int64_t *inputSizes, const void *const *inputs, void *const *outputs,
    void *workspace, int64_t maxBlocks, PoolingTraffic *traffic) {
  if (traffic)
    *traffic = {};
  if (!emulator || !function || !function->run)
    return POOLING_INVALID_ARGUMENT;
  std::optional<BufferSizes> sizes = BufferSizes::get(*function, inputSizes);
  if (!sizes || maxBlocks < 1)
    return POOLING_INVALID_ARGUMENT;
  std::vector<Buffer> buffers;
  addTensors(buffers, sizes->inputs, inputs, /*areOutputs=*/false);
  addTensors(buffers, sizes->outputs, outputs, /*areOutputs=*/true);
  buffers.push_back({"the workspace", reinterpret_cast<uintptr_t>(workspace),
                     sizes->workspace, /*isWritable=*/true});

  std::lock_guard lock(emulator->mutex);
  Run run{emulator->kernels, Memory(std::move(buffers), traffic), maxBlocks};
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
