//===- Contexts.h - The calls that Cuda.h and Hip.h share -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_GPU_CONTEXTS_H
#define POOLING_LIB_RUNTIME_GPU_CONTEXTS_H

#include "Driver.h"

#include "pooling-c/Runtime.h"

#include <memory>

namespace mlir::pooling::runtime {

/// Each runtime library says this of a context that it has not created.
extern const char kForeignContextMessage[];

/// Records `message`, and returns `POOLING_INVALID_ARGUMENT`.
PoolingStatus refuse(const char *message);

PoolingContext createContext(const Driver &driver,
                             std::unique_ptr<Device> device);

// Cuda.h describes these.
void destroyContext(PoolingContext *context);
PoolingStatus run(const PoolingContext *context,
                  const PoolingFunction *function, const int64_t *inputSizes,
                  const void *const *inputs, void *const *outputs,
                  void *workspace);
PoolingStatus poll(const PoolingContext *context);
PoolingStatus wait(const PoolingContext *context);
PoolingStatus callWhenFinished(const PoolingContext *context,
                               void (*callback)(void *), void *data);
PoolingStatus checkIndices(const PoolingContext *context,
                           const void *workspace);
PoolingStatus runOnCopies(const PoolingContext *context,
                          const PoolingFunction *function,
                          const int64_t *inputSizes, const void *const *inputs,
                          void *const *outputs);

} // namespace mlir::pooling::runtime

#endif // POOLING_LIB_RUNTIME_GPU_CONTEXTS_H
