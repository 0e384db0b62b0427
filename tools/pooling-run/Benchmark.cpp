//===- Benchmark.cpp - Time a call on random input ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Benchmark.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>

using namespace llvm;
using namespace mlir::pooling;

/// Calls repeat for `kDuration`, but their number stays within these bounds.
constexpr size_t kMinCalls = 3, kMaxCalls = 10000;
constexpr std::chrono::seconds kDuration(1);

Expected<std::string> mlir::pooling::measure(function_ref<Error()> call,
                                             size_t bytes) {
  using Clock = std::chrono::steady_clock;
  SmallVector<double> microseconds;
  Clock::time_point deadline = Clock::now() + kDuration;
  while (microseconds.size() < kMinCalls ||
         (microseconds.size() < kMaxCalls && Clock::now() < deadline)) {
    Clock::time_point start = Clock::now();
    if (Error error = call())
      return error;
    std::chrono::duration<double, std::micro> time = Clock::now() - start;
    microseconds.push_back(time.count());
  }
  llvm::sort(microseconds);
  double median = microseconds[microseconds.size() / 2];
  return formatv(
             "time:      {0:F2} us (median of {1} calls; fastest {2:F2} us)\n"
             "bandwidth: {3:F2} GB/s ({4} bytes of inputs and outputs)\n",
             median, microseconds.size(), microseconds.front(),
             static_cast<double>(bytes) / median / 1e3, bytes)
      .str();
}
