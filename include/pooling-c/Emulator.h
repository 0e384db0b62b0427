//===- Emulator.h - Running GPU kernels on the host -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// libPoolingEmulator runs modules compiled for `cuda-emulator`, whose image is
// the LLVM IR that would go to the NVPTX back end. Their host code is that of
// the `cuda` target, and buffers are in host memory.
//
// A run fails with `POOLING_DEVICE_ERROR` on a launch over CUDA's limits, on an
// access that is misaligned or out of bounds, on a race in shared memory, and
// on a barrier or shuffle that the threads do not agree on.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_C_EMULATOR_H
#define POOLING_C_EMULATOR_H

#include "pooling-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Holds the kernels that it has run, compiled for the host. It knows them by
/// their address, so destroy it before unloading a module that it ran.
typedef struct PoolingEmulator PoolingEmulator;

/// Accesses to global memory. Each warp counts a sector or a byte once, however
/// often its threads touch it.
typedef struct PoolingTraffic {
  /// The aligned 32-byte sectors touched, which is what a GPU moves.
  int64_t sectors;
  /// The bytes of those sectors that were accessed.
  int64_t bytesUsed;
} PoolingTraffic;

POOLING_EXPORT PoolingEmulator *poolingEmulatorCreate(void);
POOLING_EXPORT void poolingEmulatorDestroy(PoolingEmulator *emulator);

/// Calls `function->run`, whose kernels may access only the buffers given here,
/// and returns when they are done. Runs of one emulator take turns.
POOLING_EXPORT PoolingStatus poolingEmulatorRun(PoolingEmulator *emulator,
                                                const PoolingFunction *function,
                                                const int64_t *inputSizes,
                                                const void *const *inputs,
                                                void *const *outputs,
                                                void *workspace);

/// Like `poolingEmulatorRun`, and gives the `traffic` of the blocks that ran.
/// Of a launch with more than `maxBlocks`, only a sample of that many do, which
/// is quick at any size but leaves the results incomplete.
POOLING_EXPORT PoolingStatus poolingEmulatorMeasure(
    PoolingEmulator *emulator, const PoolingFunction *function,
    const int64_t *inputSizes, const void *const *inputs, void *const *outputs,
    void *workspace, int64_t maxBlocks, PoolingTraffic *traffic);

/// Explains the last `POOLING_DEVICE_ERROR` on the calling thread.
POOLING_EXPORT const char *poolingEmulatorLastError(void);

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_EMULATOR_H
