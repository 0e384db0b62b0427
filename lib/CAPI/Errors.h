//===- Errors.h - Errors across the C API -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CAPI_ERRORS_H
#define POOLING_LIB_CAPI_ERRORS_H

#include "pooling-c/Runtime.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace mlir::pooling {

/// Returns the status of `error`, and keeps its message for `poolingLastError`.
PoolingStatus report(llvm::Error error);

/// Reports the result of `work`, or that it ran out of memory. No exception may
/// reach a caller in C.
PoolingStatus report(llvm::function_ref<llvm::Error()> work);

} // namespace mlir::pooling

#endif // POOLING_LIB_CAPI_ERRORS_H
