//===- Memory.h - Checks and counts a kernel's accesses ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_EMULATOR_MEMORY_H
#define POOLING_LIB_EMULATOR_MEMORY_H

#include "pooling-c/Emulator.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace mlir::pooling::emulator {

/// A tensor or the workspace.
struct Buffer {
  std::string name;
  uintptr_t address;
  uint64_t size;
  bool isWritable;
};

/// What a load or store of a kernel does, whatever its address.
struct Access {
  enum class Space : uint8_t { Global, Shared, Local, Constant };

  Space space;
  bool isWrite;
  uint64_t size;
  uint64_t alignment;
  /// The size of the accessed variable, unless the space is global.
  uint64_t variableSize;
};

/// The memory that one block after another sees.
class Memory {
public:
  /// Adds the accesses to `buffers` to `traffic`, unless that is null.
  Memory(std::vector<Buffer> buffers, PoolingTraffic *traffic)
      : buffers(std::move(buffers)), traffic(traffic) {}

  /// Checks that `thread` may access `address`, which it derived from `base`.
  llvm::Error visit(const Access &access, char *address, char *base,
                    unsigned thread);

  /// Orders the accesses so far before all later ones.
  void passBarrier();
  void finishBlock();

private:
  llvm::Error visitShared(const Access &access, char *base, uint64_t offset,
                          unsigned thread);
  void count(const Access &access, uintptr_t address, unsigned warp);

  /// The threads that have accessed a shared byte since the last barrier.
  struct SharedByte {
    static constexpr int16_t kNobody = -1, kSeveral = -2;
    int16_t reader = kNobody;
    int16_t writer = kNobody;
  };

  std::vector<Buffer> buffers;
  PoolingTraffic *traffic;
  llvm::DenseMap<char *, std::vector<SharedByte>> sharedVariables;
  /// A bit for each byte that a warp has used of a sector.
  llvm::DenseMap<std::pair<unsigned, uintptr_t>, uint32_t> usedBytes;
};

} // namespace mlir::pooling::emulator

#endif // POOLING_LIB_EMULATOR_MEMORY_H
