//===- Cuda.h - Running compiled modules on NVIDIA GPUs ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// libPoolingCuda provides the launch hook for modules compiled for `cuda`. It
// needs no compiler and no toolkit, and loads the driver on first use.
//
//   PoolingContext context;
//   if (poolingCudaCreateContext(POOLING_CUDA_CURRENT_DEVICE, &context))
//     puts(poolingCudaLastError());
//   context.stream = stream;
//   function->run(sizes, inputs, outputs, workspace, &context);
//   poolingCudaDestroyContext(&context);
//
// A run only enqueues kernels. It neither copies, allocates nor synchronises,
// so it can be captured in a CUDA graph.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_C_CUDA_H
#define POOLING_C_CUDA_H

#include "pooling-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Launches in the CUDA context that is current on the calling thread, or in
/// the primary context of device 0 if none is.
#define POOLING_CUDA_CURRENT_DEVICE (-1)

/// Gives the number of GPUs, and fails if there is none.
POOLING_EXPORT PoolingStatus poolingCudaCountDevices(int32_t *count);

/// Gives the compute capability of the GPU with the ordinal `device`, as 90 for
/// sm_90. Fails if it is too old to run compiled modules.
POOLING_EXPORT PoolingStatus poolingCudaGetChip(int32_t device, int32_t *chip);

/// Fills in `context` so that kernels run in the primary context of the GPU
/// with the ordinal `device`, on the default stream. Copies of `context` may
/// name other streams, and may be used from several threads at once.
POOLING_EXPORT PoolingStatus poolingCudaCreateContext(int32_t device,
                                                      PoolingContext *context);

/// Unloads the device code that `context` has launched. It knows that code by
/// its address, so destroy it before unloading a compiled module that it ran,
/// but after the graphs that captured its launches.
POOLING_EXPORT void poolingCudaDestroyContext(PoolingContext *context);

/// Waits for the stream, and gives `POOLING_BAD_INDEX` if the run that last
/// used `workspace` skipped an index. Its function must have `reportsBadIndex`
/// set.
POOLING_EXPORT PoolingStatus
poolingCudaCheckIndices(const PoolingContext *context, const void *workspace);

/// Runs `function` on tensors in host memory: copies the inputs to the GPU and
/// the outputs back, and waits for them. Reports a bad index as the CPU does.
POOLING_EXPORT PoolingStatus poolingCudaRunOnCopies(
    const PoolingContext *context, const PoolingFunction *function,
    const int64_t *inputSizes, const void *const *inputs, void *const *outputs);

/// Explains the last `POOLING_DEVICE_ERROR` on the calling thread.
POOLING_EXPORT const char *poolingCudaLastError(void);

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_CUDA_H
