//===- Memory.cpp - Checks and counts a kernel's accesses -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Memory.h"

#include "pooling/Runtime/LaunchLimits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;
using namespace mlir::pooling;
using namespace mlir::pooling::emulator;

static constexpr uintptr_t kSectorSize = 32;

static StringRef getVariableName(Access::Space space) {
  return space == Access::Space::Shared  ? "a shared array"
         : space == Access::Space::Local ? "a local array"
                                         : "a constant table";
}

Error Memory::visit(const Access &access, char *address, char *base,
                    unsigned thread) {
  auto position = reinterpret_cast<uintptr_t>(address);
  auto start = reinterpret_cast<uintptr_t>(base);
  StringRef name = getVariableName(access.space);
  uint64_t size = access.variableSize;
  bool isWritable = access.space != Access::Space::Constant;
  if (access.space == Access::Space::Global) {
    // An input may be part of another, so prefer a buffer that holds the
    // access.
    auto holds = [](const Buffer &buffer, uintptr_t byte) {
      return byte - buffer.address < buffer.size;
    };
    const Buffer *found = nullptr;
    for (const Buffer &buffer : buffers)
      if (holds(buffer, start) &&
          (!found || holds(buffer, position + access.size - 1)))
        found = &buffer;
    if (!found)
      return createStringError("access outside every buffer");
    name = found->name;
    start = found->address;
    size = found->size;
    isWritable = found->isWritable;
  }

  uint64_t offset = position - start;
  auto refuse = [&](StringRef fault) {
    return createStringError(formatv(
        "{0} {1} of {2} bytes at offset {3} of {4}, which has {5} bytes", fault,
        access.isWrite ? "write" : "read", access.size,
        static_cast<int64_t>(offset), name, size));
  };
  if (offset > size || access.size > size - offset)
    return refuse("out-of-bounds");
  if (position % access.alignment != 0)
    return refuse("misaligned");
  if (access.isWrite && !isWritable)
    return refuse("forbidden");

  if (access.space == Access::Space::Shared)
    return visitShared(access, base, offset, thread);
  if (access.space == Access::Space::Global && traffic)
    count(access, position, thread / kWarpSize);
  return Error::success();
}

Error Memory::visitShared(const Access &access, char *base, uint64_t offset,
                          unsigned thread) {
  auto [entry, isNew] = sharedVariables.try_emplace(base, access.variableSize);
  // A block must not see what the last one left. These bytes are NaNs.
  if (isNew)
    std::fill_n(base, access.variableSize, '\xff');

  auto self = static_cast<int16_t>(thread);
  for (SharedByte &byte :
       MutableArrayRef(entry->second).slice(offset, access.size)) {
    int16_t &same = access.isWrite ? byte.writer : byte.reader;
    int16_t opposite = access.isWrite ? byte.reader : byte.writer;
    if (opposite != SharedByte::kNobody && opposite != self)
      return createStringError(
          formatv("race at offset {0} of a shared array: another thread {1} it "
                  "with no barrier in between",
                  offset, access.isWrite ? "read" : "wrote"));
    same = same == SharedByte::kNobody || same == self ? self
                                                       : SharedByte::kSeveral;
  }
  return Error::success();
}

void Memory::count(const Access &access, uintptr_t address, unsigned warp) {
  for (uintptr_t end = address + access.size; address < end;) {
    uintptr_t first = address % kSectorSize;
    uintptr_t length = std::min(end - address, kSectorSize - first);
    usedBytes[{warp, address / kSectorSize}] |=
        maskTrailingOnes<uint32_t>(length) << first;
    address += length;
  }
}

void Memory::passBarrier() {
  for (auto &[base, bytes] : sharedVariables)
    llvm::fill(bytes, SharedByte());
}

void Memory::finishBlock() {
  for (const auto &[sector, bytes] : usedBytes) {
    ++traffic->sectors;
    traffic->bytesUsed += llvm::popcount(bytes);
  }
  usedBytes.clear();
  sharedVariables.clear();
}
