//===- Frameworks.h - Pools in the words of each framework ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// `builder` names a function of `pooling.frameworks`, `inputType` is an MLIR
// type, and `parameters` is a JSON object:
//
//   poolingBuildDescriptor("paddle.pool2d", "tensor<?x64x56x56xf32>",
//                          "{\"kernel_size\": [3, 3], \"ceil_mode\": true}",
//                          receive, userData);
//
// After a failure, `poolingLastError` gives the reason.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_C_FRAMEWORKS_H
#define POOLING_C_FRAMEWORKS_H

#include "pooling-c/Compiler.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Receives `size` bytes that last until it returns.
typedef void (*PoolingTextReceiver)(void *userData, const char *text,
                                    size_t size);

/// Checks a descriptor without building anything.
POOLING_EXPORT PoolingStatus poolingValidateDescriptor(const char *builder,
                                                       const char *inputType,
                                                       const char *parameters);

/// Calls `receive` once, with a module that `poolingCompile` takes.
POOLING_EXPORT PoolingStatus poolingBuildDescriptor(const char *builder,
                                                    const char *inputType,
                                                    const char *parameters,
                                                    PoolingTextReceiver receive,
                                                    void *userData);

/// Says that a code `q` stands for `(q - zeroPoint) * scale`.
typedef struct PoolingQuantization {
  float scale;
  int64_t zeroPoint;
} PoolingQuantization;

/// An NNAPI pool with explicit padding.
typedef struct PoolingNnapiOperation {
  /// An `OperationCode`.
  int32_t type;
  /// Operands 1 to 10: the pads left, right, top and bottom, the stride's and
  /// the filter's width and height, the fuse code, and 1 for NCHW.
  int32_t operands[10];
} PoolingNnapiOperation;

/// Expresses the one op of a module in NNAPI. `quantization` is that of an
/// integer input, or else null.
POOLING_EXPORT PoolingStatus poolingToNnapi(
    const char *source, size_t size, const PoolingQuantization *quantization,
    PoolingNnapiOperation *operation);

#ifdef __cplusplus
}
#endif

#endif // POOLING_C_FRAMEWORKS_H
