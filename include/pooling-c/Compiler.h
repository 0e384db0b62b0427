//===- Compiler.h - Compiling and running in one process --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
//   PoolingExecutable *executable;
//   if (poolingCompile(source, strlen(source), NULL, &executable))
//     puts(poolingLastError());
//   poolingGetSizes(executable, 0, inputSizes, outputSizes, &workspaceBytes);
//   poolingRun(executable, 0, inputSizes, inputs, outputs, workspace, NULL);
//   poolingDestroy(executable);
//
// All functions may be called from several threads at once. `function` is a
// position in the executable's module, and lists of sizes are as in Runtime.h.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_C_COMPILER_H
#define POOLING_C_COMPILER_H

#include "pooling-c/Runtime.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A module that is ready to run on one target.
typedef struct PoolingExecutable PoolingExecutable;

/// Explains the last failure of a function below on the calling thread.
POOLING_EXPORT const char *poolingLastError(void);

/// Compiles `size` bytes of MLIR text or bytecode. `options` is null, or a list
/// of strings such as "target=cpu" that ends in null. The names are `target`,
/// `cpu`, `features`, `chips`, `tune` and `tune-threads`, as for
/// `pooling-compile`; `device`, as in OpenCL.h; and `cache`, a folder in which
/// code is kept for later processes.
///
/// `orders` compiles one function alone, for buffers that are not row-major. It
/// gives the function's position, and then for each input and output a colon
/// and the dimensions from the outermost in memory, or nothing for row-major.
/// So "orders=0:0,2,3,1:" reads channels last, and writes channels first. Sizes
/// are then listed in those orders too.
POOLING_EXPORT PoolingStatus poolingCompile(const char *source, size_t size,
                                            const char *const *options,
                                            PoolingExecutable **executable);

/// Returns nonzero to end a compilation. It is called often, so it must be
/// quick.
typedef int32_t (*PoolingInterruptHook)(void *userData);

/// Takes one line of the report of tuning, without its newline.
typedef void (*PoolingProgressHook)(void *userData, const char *line);

/// Does `poolingCompile`, and calls `shouldStop` on this thread between passes.
/// If that ends it, the status is `POOLING_COMPILE_ERROR`, and memory that LLVM
/// was using is leaked. Either hook may be null.
POOLING_EXPORT PoolingStatus poolingCompileInterruptibly(
    const char *source, size_t size, const char *const *options,
    PoolingInterruptHook shouldStop, PoolingProgressHook progress,
    void *userData, PoolingExecutable **executable);

/// Waits for the kernels that `executable` has enqueued on a GPU, and frees it.
/// A CUDA graph that has captured one of its calls stays valid.
POOLING_EXPORT void poolingDestroy(PoolingExecutable *executable);

/// Lists the names and types of the functions, for as long as `executable`
/// lives. On the `reference` target their entry points are null.
POOLING_EXPORT const PoolingModule *
poolingGetModule(const PoolingExecutable *executable);

/// Buffers are in the host's memory, which the `cuda` target copies, unless the
/// call's context comes from here. Then they are on the GPU with the ordinal
/// `device`, and the call only enqueues kernels on the context's `stream`, as
/// in Cuda.h. The context is valid as long as `executable`, and only for it.
POOLING_EXPORT PoolingStatus
poolingGetDeviceContext(const PoolingExecutable *executable, int32_t device,
                        PoolingContext *context);

/// Waits for the kernels that `executable` has enqueued on a GPU. A bad index
/// there gives `POOLING_BAD_INDEX` once: here, or from the first call of the
/// executable after the GPU has met it.
POOLING_EXPORT PoolingStatus poolingWait(const PoolingExecutable *executable);

/// Checks `inputSizes`, and gives the sizes of the outputs and the workspace.
POOLING_EXPORT PoolingStatus poolingGetSizes(
    const PoolingExecutable *executable, int32_t function,
    const int64_t *inputSizes, int64_t *outputSizes, int64_t *workspaceBytes);

/// Computes `outputs` from `inputs`. Refuses buffers that are null or
/// misaligned, and outputs that overlap another buffer. `context` may be null,
/// as may its hooks, which gives the target's own.
POOLING_EXPORT PoolingStatus poolingRun(const PoolingExecutable *executable,
                                        int32_t function,
                                        const int64_t *inputSizes,
                                        const void *const *inputs,
                                        void *const *outputs, void *workspace,
                                        const PoolingContext *context);

/// Stands for the workspace where the position of an output is expected.
#define POOLING_WORKSPACE (-1)

/// Points `buffer` at memory for a tensor of `type`, whose sizes are all known.
/// The workspace is a tensor of bytes, and is asked for only if it is needed.
typedef PoolingStatus (*PoolingAllocator)(void *userData, int32_t output,
                                          const PoolingTensorType *type,
                                          void **buffer);

/// Does `poolingGetSizes` and `poolingRun` in one, with buffers from
/// `allocate`, which the caller frees. This is the only way to run on the
/// `reference` target, which finds sizes by computing the results.
POOLING_EXPORT PoolingStatus poolingCall(
    const PoolingExecutable *executable, int32_t function,
    const int64_t *inputSizes, const void *const *inputs,
    PoolingAllocator allocate, void *userData, const PoolingContext *context);

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_COMPILER_H
