//===- TestBench.h - Runs versions of one function --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_TESTBENCH_H
#define POOLING_LIB_COMPILER_TESTBENCH_H

#include "pooling/Compiler/Executable.h"

#include "llvm/ADT/ArrayRef.h"

#include <cstdlib>
#include <memory>
#include <vector>

namespace mlir::pooling {

/// Checks and times versions of a function, each the only one of its
/// executable, on the same random inputs and in the same buffers.
class TestBench {
public:
  explicit TestBench(int32_t threads) { context.numThreads = threads; }

  /// Draws inputs, and takes what `original` gives for the right results.
  llvm::Error prepare(const Executable &original,
                      llvm::ArrayRef<int64_t> sizes);

  /// Fails unless `version` gives those results. If it `mayRound`, floats may
  /// differ as much as sums in another order do.
  llvm::Error check(const Executable &version, bool mayRound);

  /// Returns the seconds that a call takes, without copies to or from a device.
  llvm::Expected<double> time(const Executable &version);

private:
  struct Buffer {
    llvm::MutableArrayRef<char> getBytes() const { return {data.get(), size}; }

    std::unique_ptr<char, void (*)(void *)> data{nullptr, std::free};
    size_t size = 0;
    PoolingElementType element = POOLING_U8;
  };

  static llvm::Error allocate(Buffer &buffer, const PoolingTensorType &type);
  /// Returns the seconds of a call that runs the kernel `count` times.
  llvm::Expected<double> run(const Executable &version, int64_t count);
  llvm::Error calibrate(const Executable &original);

  PoolingContext context = {};
  std::vector<int64_t> inputSizes;
  std::vector<Buffer> inputs, outputs, expected;
  Buffer workspace;
  /// The runs in a timed call, and the seconds of a call with none.
  int64_t numRuns = 1;
  double overhead = 0;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_TESTBENCH_H
