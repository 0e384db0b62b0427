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
//   poolingCudaRun(&context, function, sizes, inputs, outputs, workspace);
//   poolingCudaDestroyContext(&context);
//
// A run only enqueues kernels. It allocates no device memory, and neither
// copies nor synchronises, so it can be captured in a CUDA graph.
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

/// Gives the newest version of CUDA that the driver supports, as 12040
/// for 12.4.
POOLING_EXPORT PoolingStatus poolingCudaGetDriverVersion(int32_t *version);

/// Gives the compute capability of the GPU with the ordinal `device`, as 90 for
/// sm_90. Fails if it is too old to run compiled modules.
POOLING_EXPORT PoolingStatus poolingCudaGetChip(int32_t device, int32_t *chip);

/// Fills in `context` so that kernels run in the primary context of the GPU
/// with the ordinal `device`, on the default stream. Copies of `context` may
/// name other streams, and may be used from several threads at once.
POOLING_EXPORT PoolingStatus poolingCudaCreateContext(int32_t device,
                                                      PoolingContext *context);

/// Waits for the kernels that `context` has enqueued, and unloads their code.
/// Code that a graph has captured stays loaded until the graph is gone and
/// another context is destroyed. The context knows code by its address, so
/// destroy it before unloading a compiled module that it ran.
POOLING_EXPORT void poolingCudaDestroyContext(PoolingContext *context);

/// Enqueues `function` on buffers in the GPU's memory, as `function->run` does,
/// and has the GPU report a bad index to `context`. Then polls, so a
/// `POOLING_BAD_INDEX` is about this run or an earlier one, and this run is
/// enqueued all the same.
POOLING_EXPORT PoolingStatus poolingCudaRun(const PoolingContext *context,
                                            const PoolingFunction *function,
                                            const int64_t *inputSizes,
                                            const void *const *inputs,
                                            void *const *outputs,
                                            void *workspace);

/// Gives `POOLING_BAD_INDEX` if, since the last poll, the GPU has finished a
/// `poolingCudaRun` that skipped an index, or a graph's replay of one. It never
/// waits.
POOLING_EXPORT PoolingStatus poolingCudaPoll(const PoolingContext *context);

/// Waits for the kernels that `context` has enqueued on any stream, and polls.
POOLING_EXPORT PoolingStatus poolingCudaWait(const PoolingContext *context);

/// Has the driver call `callback(data)` once the stream has run what is queued
/// on it now, to tell when buffers may be freed. The callback must not use
/// CUDA. While the stream is being captured, it is called at once.
POOLING_EXPORT PoolingStatus poolingCudaCallWhenFinished(
    const PoolingContext *context, void (*callback)(void *), void *data);

/// Waits for the stream, and polls. Also gives `POOLING_BAD_INDEX` if the run
/// that last used `workspace` skipped an index, even one through
/// `function->run`. Its function must have `reportsBadIndex` set.
POOLING_EXPORT PoolingStatus
poolingCudaCheckIndices(const PoolingContext *context, const void *workspace);

/// Runs `function` on tensors in host memory: copies the inputs to the GPU and
/// the outputs back, and waits for them. Reports a bad index as the CPU does.
POOLING_EXPORT PoolingStatus poolingCudaRunOnCopies(
    const PoolingContext *context, const PoolingFunction *function,
    const int64_t *inputSizes, const void *const *inputs, void *const *outputs);

/// Explains the last `POOLING_DEVICE_ERROR` on the calling thread, or the last
/// `POOLING_BAD_INDEX` for buffers in the GPU's memory.
POOLING_EXPORT const char *poolingCudaLastError(void);

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_CUDA_H
