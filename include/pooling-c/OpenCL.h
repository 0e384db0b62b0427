//===- OpenCL.h - Running compiled modules through OpenCL -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// libPoolingOpenCL runs modules that were compiled for `opencl`. It needs
// neither the compiler nor OpenCL's headers, and loads OpenCL on first use.
//
//   PoolingContext context;
//   if (poolingOpenCLCreateContextForQueue(queue, &context))
//     puts(poolingOpenCLLastError());
//   PoolingOpenCLBuffer x = {memory, 0}, y = {memory, 4096};
//   poolingOpenCLRun(&context, function, sizes, &x, &y, NULL);
//   poolingOpenCLDestroyContext(&context);
//
// All functions may be called from several threads at once.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_C_OPENCL_H
#define POOLING_C_OPENCL_H

#include "pooling-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

// What `cl_command_queue`, `cl_device_id` and `cl_mem` point to.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
struct _cl_command_queue;
struct _cl_device_id;
struct _cl_mem;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

typedef struct PoolingOpenCLDevice {
  struct _cl_device_id *id;
  /// These strings live as long as the process.
  const char *name;
  const char *platform;
  int64_t localBytes;
  /// The most work-items in a work-group of one dimension.
  int32_t maxGroupSize;
  int32_t computeUnits;
  /// The widest integer that it updates atomically: 32 or 64 bits.
  int32_t atomicBits;
  int32_t hasF64;
  int32_t isGPU;
  int32_t isCPU;
} PoolingOpenCLDevice;

/// A dense tensor that starts `offset` bytes into a `cl_mem`. The offset is a
/// multiple of the element's size. An empty tensor needs no memory.
typedef struct PoolingOpenCLBuffer {
  struct _cl_mem *memory;
  uint64_t offset;
} PoolingOpenCLBuffer;

/// Gives the number of devices on all platforms, and fails if there is none.
POOLING_EXPORT PoolingStatus poolingOpenCLCountDevices(int32_t *count);

/// Describes the device with the number `device`. GPUs come first.
POOLING_EXPORT PoolingStatus
poolingOpenCLGetDevice(int32_t device, PoolingOpenCLDevice *description);

/// Fills in `context` so that kernels run on `queue`, which it retains, and
/// which must run its commands in order. Copies of `context` may name, as their
/// `stream`, other such queues of the same `cl_context` and device.
POOLING_EXPORT PoolingStatus poolingOpenCLCreateContextForQueue(
    struct _cl_command_queue *queue, PoolingContext *context);

/// The same with a new queue on the device with the number `device`.
POOLING_EXPORT PoolingStatus
poolingOpenCLCreateContext(int32_t device, PoolingContext *context);

/// Releases the queue and the programs. Kernels that are enqueued still run.
/// The context knows a program by the address of its source, so destroy it
/// before unloading a compiled module that it ran.
POOLING_EXPORT void poolingOpenCLDestroyContext(PoolingContext *context);

/// Builds the program that `function` runs for `inputSizes`, and checks it
/// against the device's limits. Otherwise the first run does so.
POOLING_EXPORT PoolingStatus poolingOpenCLPrepare(
    const PoolingContext *context, const PoolingFunction *function,
    const int64_t *inputSizes);

/// Enqueues the kernels of `function`. It allocates no buffer, and does not
/// copy, flush or wait. Outputs and the workspace overlap nothing. `workspace`
/// may be null if its size is 0, and its offset is a multiple of
/// `POOLING_WORKSPACE_ALIGNMENT`.
POOLING_EXPORT PoolingStatus poolingOpenCLRun(
    const PoolingContext *context, const PoolingFunction *function,
    const int64_t *inputSizes, const PoolingOpenCLBuffer *inputs,
    const PoolingOpenCLBuffer *outputs, const PoolingOpenCLBuffer *workspace);

/// Waits for the queue, and gives `POOLING_BAD_INDEX` if the run that last used
/// `workspace` skipped an index. Its function must have `reportsBadIndex` set.
POOLING_EXPORT PoolingStatus poolingOpenCLCheckIndices(
    const PoolingContext *context, const PoolingOpenCLBuffer *workspace);

/// Runs `function` on tensors in host memory: copies the inputs to the device
/// and the outputs back, and waits for them. Reports a bad index as the CPU
/// does.
POOLING_EXPORT PoolingStatus poolingOpenCLRunOnCopies(
    const PoolingContext *context, const PoolingFunction *function,
    const int64_t *inputSizes, const void *const *inputs, void *const *outputs);

/// Explains the last failure of a function above on the calling thread.
POOLING_EXPORT const char *poolingOpenCLLastError(void);

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_OPENCL_H
