//===- LaunchLimits.h - The sizes of launch that a GPU takes ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_RUNTIME_LAUNCHLIMITS_H
#define POOLING_RUNTIME_LAUNCHLIMITS_H

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace mlir::pooling {

constexpr int64_t kMaxGridSize = std::numeric_limits<int32_t>::max();
constexpr int32_t kMaxBlockSize = 1024;
constexpr int64_t kWarpSize = 32;
/// Bytes in the widest access of a thread.
constexpr int64_t kCudaVectorBytes = 16;
/// The shared memory that a block gets on every chip without asking for more.
constexpr int64_t kMaxSharedBytes = int64_t{48} * 1024;

/// Says what is wrong with the sizes of a launch, if CUDA would refuse them.
inline std::optional<std::string> checkLaunchLimits(int64_t gridSize,
                                                    int32_t blockSize) {
  if (gridSize < 1 || gridSize > kMaxGridSize)
    return "a grid has 1 to " + std::to_string(kMaxGridSize) + " blocks, not " +
           std::to_string(gridSize);
  if (blockSize < 1 || blockSize > kMaxBlockSize)
    return "a block has 1 to " + std::to_string(kMaxBlockSize) +
           " threads, not " + std::to_string(blockSize);
  return std::nullopt;
}

} // namespace mlir::pooling

#endif // POOLING_RUNTIME_LAUNCHLIMITS_H
