//===- Benchmark.h - Time a call on random input ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_POOLING_RUN_BENCHMARK_H
#define POOLING_TOOLS_POOLING_RUN_BENCHMARK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace mlir::pooling {

/// Repeats `call`, which reads and writes `bytes` in all, and returns a report
/// of its time and bandwidth.
llvm::Expected<std::string> measure(llvm::function_ref<llvm::Error()> call,
                                    size_t bytes);

} // namespace mlir::pooling

#endif // POOLING_TOOLS_POOLING_RUN_BENCHMARK_H
