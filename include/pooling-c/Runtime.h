//===- Runtime.h - The C ABI of generated code ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A compiled module exports one symbol, a `PoolingModule` that lists its
// functions. Generated code allocates nothing, never aborts, and reaches
// threads and devices only through the `PoolingContext` it is given, so the
// only symbols it imports are the C library's.
//
// Tensors are dense and row-major. A list of sizes holds those of every tensor
// in turn: inputs of shapes 1x3x8x8 and 2x5 have the sizes {1,3,8,8,2,5}.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_C_RUNTIME_H
#define POOLING_C_RUNTIME_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define POOLING_EXPORT __attribute__((visibility("default")))

/// Changes whenever the layout or the meaning of anything below does.
#define POOLING_ABI_VERSION 1

/// Stands for a size that is not known until the call.
#define POOLING_DYNAMIC_SIZE (-1)

/// The alignment in bytes that a workspace must have.
#define POOLING_WORKSPACE_ALIGNMENT 64

typedef enum PoolingStatus {
  POOLING_SUCCESS = 0,
  /// Sizes, buffers or options that the callee does not take.
  POOLING_INVALID_ARGUMENT = 1,
  /// An input held an index that is out of range. It was skipped.
  POOLING_BAD_INDEX = 2,
  /// The source is invalid, or the target cannot compile it.
  POOLING_COMPILE_ERROR = 3,
  /// There is no usable device, or it refused a launch.
  POOLING_DEVICE_ERROR = 4,
} PoolingStatus;

typedef enum PoolingElementType {
  POOLING_F64 = 0,
  POOLING_F32 = 1,
  POOLING_F16 = 2,
  POOLING_BF16 = 3,
  POOLING_I8 = 4,
  POOLING_I16 = 5,
  POOLING_I32 = 6,
  POOLING_I64 = 7,
  POOLING_U8 = 8,
  POOLING_U16 = 9,
  POOLING_U32 = 10,
  POOLING_U64 = 11,
} PoolingElementType;

typedef struct PoolingTensorType {
  PoolingElementType elementType;
  int32_t rank;
  /// `rank` sizes, any of which may be `POOLING_DYNAMIC_SIZE`.
  const int64_t *sizes;
} PoolingTensorType;

//===----------------------------------------------------------------------===//
// What the caller provides
//===----------------------------------------------------------------------===//

typedef struct PoolingContext PoolingContext;

/// Runs iterations [begin, end) of a parallel loop.
typedef void (*PoolingTask)(int64_t begin, int64_t end, void *closure);

/// Calls `task` on disjoint ranges that together cover [0, count), in any order
/// and on any threads, and returns when all are done. `count` is positive.
typedef void (*PoolingParallelForHook)(const PoolingContext *context,
                                       int64_t count, PoolingTask task,
                                       void *closure);

/// Enqueues the kernel called `name` in the device code `image` on the
/// context's stream, as `gridSize` blocks of `blockSize` threads. `arguments`
/// holds the address of each of the kernel's arguments.
typedef PoolingStatus (*PoolingLaunchHook)(const PoolingContext *context,
                                           const void *image, const char *name,
                                           int64_t gridSize, int32_t blockSize,
                                           void **arguments);

/// CPU code uses only `parallelFor`, and device code only `launch`. The other
/// fields are for the hooks to read.
struct PoolingContext {
  PoolingParallelForHook parallelFor;
  PoolingLaunchHook launch;
  void *stream;
  void *userData;
  /// The most threads to use, or 0 for the thread pool's default.
  int32_t numThreads;
};

/// The default `parallelFor`, on OpenMP's threads. It lives in
/// libPoolingRuntime, which a caller with a hook of its own need not link.
POOLING_EXPORT void poolingParallelFor(const PoolingContext *context,
                                       int64_t count, PoolingTask task,
                                       void *closure);

//===----------------------------------------------------------------------===//
// What a compiled module provides
//===----------------------------------------------------------------------===//

/// Checks `inputSizes`, and gives the sizes of the outputs and of the
/// workspace. On `POOLING_INVALID_ARGUMENT` it instead points `message` at a
/// constant string that names the check that failed.
typedef PoolingStatus (*PoolingShapeFunction)(const int64_t *inputSizes,
                                              int64_t *outputSizes,
                                              int64_t *workspaceBytes,
                                              const char **message);

/// Computes `outputs` from `inputs`. Tensors are aligned to their elements.
/// Outputs and the workspace overlap nothing, and
/// their contents on entry do not matter. Sizes that the shape function refuses
/// give `POOLING_INVALID_ARGUMENT`, with nothing written.
typedef PoolingStatus (*PoolingKernel)(const int64_t *inputSizes,
                                       const void *const *inputs,
                                       void *const *outputs, void *workspace,
                                       const PoolingContext *context);

typedef struct PoolingFunction {
  const char *name;
  const PoolingTensorType *inputs;
  const PoolingTensorType *outputs;
  int32_t numInputs;
  int32_t numOutputs;
  /// If nonzero, the kernel leaves an `int32_t` at the start of the workspace
  /// that is nonzero when it skipped a bad index. CPU code then also returns
  /// `POOLING_BAD_INDEX`; device code cannot, since it does not synchronise.
  int32_t reportsBadIndex;
  PoolingShapeFunction shapes;
  PoolingKernel run;
} PoolingFunction;

typedef struct PoolingModule {
  /// The `POOLING_ABI_VERSION` that the module was compiled with.
  int32_t abiVersion;
  int32_t numFunctions;
  const PoolingFunction *functions;
} PoolingModule;

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_RUNTIME_H
