//===- Row.cpp - Taps of neighbouring outputs, by shuffles ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Row.h"

using namespace mlir;
using namespace mlir::pooling;

/// From this width on, doubling saves more than its wider halo costs.
constexpr int64_t kMinTapsToDouble = 6;
constexpr int64_t kUnneeded = -1;

Row::Row(const Kernel &kernel, const TapLoader &loader, const Folder *folder,
         int64_t lanes, Fetch fetch, bool fetchesAreLoads)
    : b(kernel.b), loader(loader), folder(folder), lanes(lanes),
      stride(kernel.windows[kernel.pool.getInnermostDim()].stride),
      dilation(kernel.windows[kernel.pool.getInnermostDim()].dilation),
      fetch(std::move(fetch)), fetchesAreLoads(fetchesAreLoads) {}

Value Row::foldWindows(int64_t offset, int64_t numTaps) {
  if (stride == 1 && dilation == 1 && numTaps >= kMinTapsToDouble)
    return joinHalves(offset, numTaps);
  Value folded;
  for (int64_t tap = 0; tap < numTaps; ++tap)
    folded = folder->combine(folded, getTaps(offset + tap * dilation));
  return folded;
}

Value Row::joinHalves(int64_t offset, int64_t length) {
  int64_t half = llvm::bit_floor<uint64_t>(length - 1);
  int64_t rest = folder->isIdempotent() ? half : length - half;
  Value first = getRun(offset, half);
  return folder->combine(first, getRun(offset + length - rest, rest));
}

Value Row::getRun(int64_t offset, int64_t length) {
  if (auto known = runs.find({offset, length}); known != runs.end())
    return known->second;

  // Runs are computed on a grid of whole vectors, which neighbours share.
  int64_t period = lanes * stride;
  int64_t shift = llvm::mod(offset, period) / stride;
  int64_t onGrid = offset - shift * stride;
  Value run;
  if (length == 1 && fetchesAreLoads && loader.canLoadLanesAt(offset)) {
    run = fetch({offset, lanes});
  } else if (shift != 0) {
    run = assemble([&](int64_t lane) -> Lane {
      return {getRun(onGrid + (lane + shift) / lanes * period, length),
              (lane + shift) % lanes};
    });
  } else if (length == 1) {
    run = assemble(
        [&](int64_t lane) { return findElement(offset + lane * stride); });
  } else {
    run = joinHalves(offset, length);
  }
  return runs[{offset, length}] = run;
}

Lane Row::findElement(int64_t offset) {
  std::optional<Chunk> chunk = loader.findChunk(offset);
  if (!chunk)
    return {nullptr, kUnneeded};
  return {fetch(*chunk),
          std::clamp<int64_t>(offset - chunk->offset, 0, chunk->width - 1)};
}

Value Row::assemble(function_ref<Lane(int64_t)> getLane) {
  SmallVector<Lane> wanted = llvm::map_to_vector(llvm::seq(lanes), getLane);
  if (llvm::none_of(wanted, [](Lane lane) { return bool(lane.vector); }))
    return {};

  Value identity;
  for (auto [position, lane] : llvm::enumerate(wanted)) {
    if (lane.vector || lane.index == kUnneeded)
      continue;
    identity = folder->materialize(identity, lanes);
    lane = {identity, static_cast<int64_t>(position)};
  }
  return buildShuffles(b, wanted);
}
