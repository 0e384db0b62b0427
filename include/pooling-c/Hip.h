//===- Hip.h - Launches kernels on AMD GPUs -----------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// libPoolingHip provides the launch hook for modules compiled for `rocm`. It
// needs no compiler, and loads HIP's runtime on first use.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_C_HIP_H
#define POOLING_C_HIP_H

#include "pooling-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The GPU that is current on the calling thread when the context is created.
#define POOLING_HIP_CURRENT_DEVICE (-1)

/// Gives the number of GPUs, and fails if there is none.
POOLING_EXPORT PoolingStatus poolingHipCountDevices(int32_t *count);

/// Gives the name of the GPU with the ordinal `device`, such as "gfx942". It is
/// valid until the thread's next call of this function.
POOLING_EXPORT PoolingStatus poolingHipGetChip(int32_t device,
                                               const char **chip);

/// Fills in `context` so that kernels run on the GPU with the ordinal `device`,
/// on the default stream. Copies of `context` may name any `hipStream_t` of
/// that GPU, and may be used from several threads at once.
POOLING_EXPORT PoolingStatus poolingHipCreateContext(int32_t device,
                                                     PoolingContext *context);

// Each of these does what its namesake in Cuda.h does.

POOLING_EXPORT void poolingHipDestroyContext(PoolingContext *context);
POOLING_EXPORT PoolingStatus poolingHipRun(const PoolingContext *context,
                                           const PoolingFunction *function,
                                           const int64_t *inputSizes,
                                           const void *const *inputs,
                                           void *const *outputs,
                                           void *workspace);
POOLING_EXPORT PoolingStatus poolingHipPoll(const PoolingContext *context);
POOLING_EXPORT PoolingStatus poolingHipWait(const PoolingContext *context);
POOLING_EXPORT PoolingStatus poolingHipCallWhenFinished(
    const PoolingContext *context, void (*callback)(void *), void *data);
POOLING_EXPORT PoolingStatus
poolingHipCheckIndices(const PoolingContext *context, const void *workspace);
POOLING_EXPORT PoolingStatus poolingHipRunOnCopies(
    const PoolingContext *context, const PoolingFunction *function,
    const int64_t *inputSizes, const void *const *inputs, void *const *outputs);
POOLING_EXPORT const char *poolingHipLastError(void);

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_HIP_H
