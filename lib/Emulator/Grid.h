//===- Grid.h - Runs the threads of a launch --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_EMULATOR_GRID_H
#define POOLING_LIB_EMULATOR_GRID_H

#include "Memory.h"

#include "pooling/Runtime/LaunchLimits.h"

#include <cstdint>
#include <deque>

namespace mlir::pooling::emulator {

/// A kernel that has been compiled for the host.
struct Kernel {
  /// Runs the current thread, given the addresses of the kernel's arguments.
  void (*entry)(void **arguments) = nullptr;
  /// Whether it has a barrier or shuffle, so that threads must take turns.
  bool synchronizes = false;
  unsigned warpSize = kWarpSize;
  int32_t maxBlockSize = 0;
  uint64_t sharedBytes = 0, maxSharedBytes = kMaxSharedBytes;
  /// The code holds the addresses of these.
  std::deque<Access> accesses;
};

/// Runs one block after another, and stops at the first fault. Of more than
/// `maxBlocks`, it runs a sample.
llvm::Error runGrid(const Kernel &kernel, int64_t gridSize, int32_t blockSize,
                    void **arguments, Memory &memory, int64_t maxBlocks);

enum class SpecialRegister : uint8_t {
  Thread,
  Lane,
  Block,
  BlockSize,
  GridSize
};
enum class ShuffleMode : uint8_t { Up, Down, Butterfly, Index };

/// What a kernel calls, on behalf of the current thread, instead of the
/// hardware.
namespace hooks {

uint32_t readRegister(SpecialRegister name);

/// Returns `address` if it may be accessed, and otherwise a harmless one.
char *access(const Access *access, char *address, char *base);

/// `bar.sync`. `site` tells the kernel's barriers apart.
void barrier(uint32_t site);

/// `shfl.sync`. Bit 32 of the result says whether the source was in range.
uint64_t shuffle(ShuffleMode mode, uint32_t members, uint32_t value,
                 uint32_t operand, uint32_t bounds);

/// `ds_bpermute_b32`, in which the whole wave takes part. `address` is four
/// times the lane to read.
uint32_t permute(uint32_t address, uint32_t value);

} // namespace hooks
} // namespace mlir::pooling::emulator

#endif // POOLING_LIB_EMULATOR_GRID_H
