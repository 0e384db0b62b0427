//===- Row.cpp - Taps of neighbouring outputs, by shuffles ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Row.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

/// From this width on, doubling saves more than its wider halo costs.
constexpr int64_t kMinTapsToDouble = 6;
constexpr int64_t kUnneeded = vector::ShuffleOp::kPoisonIndex;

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

Row::Lane Row::findElement(int64_t offset) {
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

  SetVector<Value> sources;
  Value identity;
  for (auto [position, lane] : llvm::enumerate(wanted)) {
    if (lane.index == kUnneeded)
      continue;
    if (!lane.vector) {
      identity = folder->materialize(identity, lanes);
      lane = {identity, static_cast<int64_t>(position)};
    }
    sources.insert(lane.vector);
  }

  // Each shuffle adds the lanes of one more source to those collected so far.
  Value collected = broadcastToLanes(b, sources.front(), lanes);
  SmallVector<int64_t> mask(lanes, kUnneeded);
  auto take = [&](Value source, int64_t firstIndex) {
    for (auto [index, lane] : llvm::zip_equal(mask, wanted))
      if (lane.vector == source)
        index = firstIndex + lane.index;
  };
  take(sources.front(), 0);
  if (sources.size() == 1)
    return b.createOrFold<vector::ShuffleOp>(collected, collected, mask);
  for (Value source : llvm::drop_begin(sources)) {
    take(source, cast<VectorType>(collected.getType()).getNumElements());
    collected = vector::ShuffleOp::create(
        b, collected, broadcastToLanes(b, source, lanes), mask);
    for (auto [position, index] : llvm::enumerate(mask))
      if (index != kUnneeded)
        index = static_cast<int64_t>(position);
  }
  return collected;
}
