//===- Benchmark.h - Time a call on random input ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_POOLING_RUN_BENCHMARK_H
#define POOLING_TOOLS_POOLING_RUN_BENCHMARK_H

#include "HostTensor.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mlir::pooling {

/// Draws floats from [0, 1), where samples and fractional powers are valid, and
/// integers from their whole range.
void fillRandomly(const HostTensor &tensor, uint64_t seed);

/// Repeats `call`, which reads and writes `bytes` in all, and returns a report
/// of its time and bandwidth.
llvm::Expected<std::string> measure(llvm::function_ref<llvm::Error()> call,
                                    size_t bytes);

} // namespace mlir::pooling

#endif // POOLING_TOOLS_POOLING_RUN_BENCHMARK_H
