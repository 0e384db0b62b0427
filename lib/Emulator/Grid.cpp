//===- Grid.cpp - Runs the threads of a launch ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include "pooling/Runtime/LaunchLimits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/FormatVariadic.h"

#include <ucontext.h>

#include <algorithm>
#include <memory>
#include <optional>

using namespace llvm;
using namespace mlir::pooling;
using namespace mlir::pooling::emulator;

namespace {
/// A thread of a kernel that synchronises.
struct Fiber {
  enum class State : uint8_t { Ready, AtShuffle, AtBarrier, Done };
  static constexpr size_t kStackSize = size_t{1} << 20;

  // Left uninitialised, so that only the pages in use are ever mapped.
  std::unique_ptr<char[]> stack{new char[kStackSize]};
  ucontext_t context;
  State state;
  uint32_t barrierSite;
  uint64_t shuffleMembers;
  uint32_t shuffleSource, shuffleValue, shuffleResult;
};

struct Grid {
  Error run(int64_t maxBlocks);
  void runFibers();
  void runWarp(MutableArrayRef<Fiber> warp, unsigned firstThread);
  bool releaseBarrier();

  /// Suspends the current thread until the others let it go on.
  void wait(Fiber::State state) {
    fibers[thread].state = state;
    swapcontext(&fibers[thread].context, &scheduler);
  }

  /// Gives `value` to those of `members` that ask, and takes that of `source`.
  uint32_t exchange(uint64_t members, uint32_t source, uint32_t value) {
    Fiber &fiber = fibers[thread];
    fiber.shuffleMembers = members;
    fiber.shuffleSource = source;
    fiber.shuffleValue = value;
    wait(Fiber::State::AtShuffle);
    return fiber.shuffleResult;
  }

  void fail(const Twine &message) {
    if (!fault)
      fault =
          formatv("block {0}, thread {1}: {2}", block, thread, message.str());
  }

  const Kernel &kernel;
  int64_t gridSize;
  unsigned blockSize;
  void **arguments;
  Memory &memory;

  int64_t block = 0;
  unsigned thread = 0;
  std::optional<std::string> fault = std::nullopt;
  std::vector<Fiber> fibers = {};
  ucontext_t scheduler = {};
  std::vector<char> harmless = {};
};
} // namespace

static thread_local Grid *current;

/// Completes the shuffles whose members have all arrived or exited.
static bool completeShuffles(MutableArrayRef<Fiber> warp) {
  uint64_t waiting = 0, absent = 0;
  for (auto [lane, fiber] : enumerate(warp)) {
    if (fiber.state == Fiber::State::AtShuffle)
      waiting |= uint64_t{1} << lane;
    else if (fiber.state != Fiber::State::Done)
      absent |= uint64_t{1} << lane;
  }
  bool progressed = false;
  for (Fiber &fiber : warp) {
    if (fiber.state != Fiber::State::AtShuffle || fiber.shuffleMembers & absent)
      continue;
    // A lane that takes no part gives an undefined value: make it a NaN.
    bool isDefined =
        (waiting & fiber.shuffleMembers) >> fiber.shuffleSource & 1;
    fiber.shuffleResult =
        isDefined ? warp[fiber.shuffleSource].shuffleValue : ~0U;
    fiber.state = Fiber::State::Ready;
    progressed = true;
  }
  return progressed;
}

void Grid::runWarp(MutableArrayRef<Fiber> warp, unsigned firstThread) {
  do {
    for (auto [lane, fiber] : enumerate(warp)) {
      thread = firstThread + lane;
      if (fiber.state == Fiber::State::Ready && !fault)
        swapcontext(&scheduler, &fiber.context);
    }
  } while (!fault && completeShuffles(warp));
}

/// Returns whether any thread was waiting at a barrier.
bool Grid::releaseBarrier() {
  std::optional<uint32_t> site;
  for (thread = 0; thread < blockSize; ++thread) {
    Fiber &fiber = fibers[thread];
    if (fiber.state == Fiber::State::AtShuffle)
      fail("a shuffle waits for a lane that waits at a barrier");
    if (fiber.state != Fiber::State::AtBarrier)
      continue;
    if (site && *site != fiber.barrierSite)
      fail("threads wait at different barriers");
    site = fiber.barrierSite;
    fiber.state = Fiber::State::Ready;
  }
  memory.passBarrier();
  return site.has_value();
}

void Grid::runFibers() {
  for (Fiber &fiber : fibers) {
    getcontext(&fiber.context);
    fiber.context.uc_stack.ss_sp = fiber.stack.get();
    fiber.context.uc_stack.ss_size = Fiber::kStackSize;
    fiber.context.uc_link = &scheduler;
    fiber.state = Fiber::State::Ready;
    makecontext(
        &fiber.context,
        [] {
          current->kernel.entry(current->arguments);
          current->fibers[current->thread].state = Fiber::State::Done;
        },
        0);
  }
  do {
    for (unsigned first = 0; first < blockSize; first += kernel.warpSize)
      runWarp(
          MutableArrayRef(fibers).drop_front(first).take_front(kernel.warpSize),
          first);
  } while (!fault && releaseBarrier());
}

Error Grid::run(int64_t maxBlocks) {
  if (kernel.synchronizes)
    fibers = std::vector<Fiber>(blockSize);
  // Steps of a prime beyond any grid's size visit no block twice, and do not
  // keep time with the rows of a tensor.
  int64_t step = gridSize > maxBlocks ? 2654435761 : 1;
  for (int64_t done = 0; done < std::min(gridSize, maxBlocks) && !fault;
       ++done) {
    block = done * step % gridSize;
    if (kernel.synchronizes)
      runFibers();
    else
      for (thread = 0; thread < blockSize && !fault; ++thread)
        kernel.entry(arguments);
    memory.finishBlock();
  }
  return fault ? createStringError(*fault) : Error::success();
}

Error emulator::runGrid(const Kernel &kernel, int64_t gridSize,
                        int32_t blockSize, void **arguments, Memory &memory,
                        int64_t maxBlocks) {
  Grid grid{kernel, gridSize, static_cast<unsigned>(blockSize), arguments,
            memory};
  current = &grid;
  Error result = grid.run(maxBlocks);
  current = nullptr;
  return result;
}

uint32_t hooks::readRegister(SpecialRegister name) {
  switch (name) {
  case SpecialRegister::Thread:
    return current->thread;
  case SpecialRegister::Lane:
    return current->thread % current->kernel.warpSize;
  case SpecialRegister::Block:
    return current->block;
  case SpecialRegister::BlockSize:
    return current->blockSize;
  case SpecialRegister::GridSize:
    return current->gridSize;
  }
  llvm_unreachable("unknown register");
}

char *hooks::access(const Access *access, char *address, char *base) {
  Grid &grid = *current;
  Error error = grid.memory.visit(*access, address, base, grid.thread);
  if (!error)
    return address;
  grid.fail(toString(std::move(error)));
  grid.harmless.assign(access->size + access->alignment, 0);
  return grid.harmless.data() +
         offsetToAlignedAddr(grid.harmless.data(), Align(access->alignment));
}

void hooks::barrier(uint32_t site) {
  current->fibers[current->thread].barrierSite = site;
  current->wait(Fiber::State::AtBarrier);
}

/// The lane to read as the PTX ISA defines it, if it is in range.
static std::optional<int> findSource(ShuffleMode mode, int lane,
                                     uint32_t operand, uint32_t bounds) {
  int distance = static_cast<int>(operand % kWarpSize);
  int segment = static_cast<int>((bounds >> 8) % kWarpSize);
  int first = lane & segment;
  int limit = first | (static_cast<int>(bounds % kWarpSize) & ~segment);
  int source = mode == ShuffleMode::Up          ? lane - distance
               : mode == ShuffleMode::Down      ? lane + distance
               : mode == ShuffleMode::Butterfly ? lane ^ distance
                                                : first | (distance & ~segment);
  if (mode == ShuffleMode::Up ? source < limit : source > limit)
    return std::nullopt;
  return source;
}

uint64_t hooks::shuffle(ShuffleMode mode, uint32_t members, uint32_t value,
                        uint32_t operand, uint32_t bounds) {
  Grid &grid = *current;
  int lane = static_cast<int>(grid.thread % kWarpSize);
  if (!(members >> lane & 1))
    grid.fail(
        formatv("a shuffle's mask {0:x} leaves out its own lane", members));
  std::optional<int> source = findSource(mode, lane, operand, bounds);
  return uint64_t{source.has_value()} << 32 |
         grid.exchange(members, source.value_or(lane), value);
}

uint32_t hooks::permute(uint32_t address, uint32_t value) {
  return current->exchange(UINT64_MAX, address / 4 % current->kernel.warpSize,
                           value);
}
