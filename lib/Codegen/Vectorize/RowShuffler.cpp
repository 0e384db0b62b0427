//===- RowShuffler.cpp - Shuffle a row into taps --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "RowShuffler.h"

using namespace mlir;
using namespace mlir::pooling;

/// From this width on, doubling saves more than its wider halo costs.
constexpr int64_t kMinTapsToDouble = 6;
constexpr int64_t kUnneeded = -1;

/// Whether runs `stride` apart are best picked from those half as far apart,
/// which combines taps before it has to move them far.
static bool canHalve(int64_t stride, int64_t lanes) {
  return stride % 4 == 0 && stride <= lanes;
}

RowShuffler::RowShuffler(const TileContext &context, const TapLoader &loader,
                         const PartialReducer *reducer, int64_t lanes,
                         Fetch fetch, bool fetchesAreLoads)
    : b(context.b), loader(loader), axis(loader.getAxis(context.row.dim)),
      reducer(reducer), lanes(lanes), fetch(std::move(fetch)),
      fetchesAreLoads(fetchesAreLoads) {}

bool RowShuffler::areEven(int64_t output) const {
  Taps own = axis.windows[output];
  return llvm::all_of(llvm::seq(lanes), [&](int64_t lane) {
    Taps other = axis.windows[output + lane];
    return other.count == own.count &&
           other.first == own.first + lane * axis.stride;
  });
}

Value RowShuffler::getTaps(int64_t output, int64_t tap) {
  if (areEven(output))
    return getRun(axis.windows[output].first + tap * axis.dilation, 1,
                  axis.stride);
  auto [entry, isNew] = unevenTaps.try_emplace({output, tap});
  if (!isNew)
    return entry->second;

  ArrayRef<Taps> windows = ArrayRef(axis.windows).slice(output, lanes);
  Span offsets{INT64_MAX, INT64_MIN};
  for (Taps window : windows) {
    int64_t offset = window.first + tap * axis.dilation;
    if (tap < window.count && axis.sometimesValid.contains(offset))
      offsets = {std::min(offsets.begin, offset),
                 std::max(offsets.end, offset + 1)};
  }
  std::optional<Chunk> own = findOwnChunk(offsets);
  return entry->second = assemble([&](int64_t lane) -> Lane {
           if (tap >= windows[lane].count)
             return {};
           int64_t offset = windows[lane].first + tap * axis.dilation;
           if (own && offsets.contains(offset))
             return {fetch(*own), offset - own->offset};
           return findElement(offset);
         });
}

Value RowShuffler::reduceWindows(int64_t output) {
  int64_t numTaps = 0;
  for (Taps window : ArrayRef(axis.windows).slice(output, lanes))
    numTaps = std::max(numTaps, window.count);
  bool sharesRuns =
      axis.stride == 1
          ? axis.dilation < lanes && numTaps >= kMinTapsToDouble
          : axis.dilation == 1 && canHalve(axis.stride, lanes) && numTaps >= 4;
  if (sharesRuns && areEven(output))
    return joinHalves(axis.windows[output].first, numTaps, axis.stride);
  RunningReduction window(*reducer);
  for (int64_t tap = 0; tap < numTaps; ++tap)
    window.add(getTaps(output, tap));
  return window.get();
}

Value RowShuffler::joinHalves(int64_t offset, int64_t length, int64_t stride) {
  int64_t half = llvm::bit_floor<uint64_t>(length - 1);
  // Overlapping halves are on the same grid only if every tap starts a window.
  int64_t rest = reducer->isIdempotent() && stride == 1 ? half : length - half;
  Value first = getRun(offset, half, stride);
  return reducer->combine(
      first, getRun(offset + (length - rest) * axis.dilation, rest, stride));
}

Value RowShuffler::getRun(int64_t offset, int64_t length, int64_t stride) {
  if (auto known = runs.find({offset, length, stride}); known != runs.end())
    return known->second;

  // Runs are computed on a grid of whole vectors, which neighbours share. This
  // picks every `step`th of those that are `unit` apart.
  auto pickFromGrid = [&](int64_t unit, int64_t step) {
    int64_t shift =
        llvm::mod(offset - loader.getGridOrigin(), lanes * unit) / unit;
    return assemble([&](int64_t lane) -> Lane {
      int64_t index = shift + lane * step;
      int64_t onGrid = offset + (index / lanes * lanes - shift) * unit;
      return {getRun(onGrid, length, unit), index % lanes};
    });
  };
  std::optional<Chunk> own;
  if (length == 1 && stride == 1)
    own = findOwnChunk({offset, offset + lanes});
  Value run;
  if (own)
    run = fetch(*own);
  else if (llvm::mod(offset - loader.getGridOrigin(), lanes * stride) >= stride)
    run = pickFromGrid(stride, 1);
  else if (length == 1)
    run = assemble(
        [&](int64_t lane) { return findElement(offset + lane * stride); });
  else if (canHalve(stride, lanes) && length <= stride / 2)
    run = pickFromGrid(stride / 2, 2);
  else
    run = joinHalves(offset, length, stride);
  return runs[{offset, length, stride}] = run;
}

std::optional<Chunk> RowShuffler::findOwnChunk(Span offsets) const {
  if (!fetchesAreLoads || offsets.end <= offsets.begin ||
      offsets.size() > lanes)
    return std::nullopt;
  Chunk chunk{axis.skipGap(offsets.begin),
              static_cast<int64_t>(llvm::bit_ceil<uint64_t>(offsets.size()))};
  bool spansGap = axis.skipGap(offsets.end - 1) - chunk.offset >= chunk.width;
  if (spansGap || !loader.canLoad(chunk))
    return std::nullopt;
  return chunk;
}

Lane RowShuffler::findElement(int64_t offset) {
  offset = axis.skipGap(offset);
  std::optional<Chunk> chunk = loader.findChunk(offset);
  if (!chunk)
    return {nullptr, kUnneeded};
  return {fetch(*chunk),
          std::clamp<int64_t>(loader.resolve(offset) - chunk->offset, 0,
                              chunk->width - 1)};
}

Value RowShuffler::assemble(function_ref<Lane(int64_t)> getLane) {
  SmallVector<Lane> wanted = llvm::map_to_vector(llvm::seq(lanes), getLane);
  if (llvm::none_of(wanted, [](Lane lane) { return bool(lane.vector); }))
    return {};

  Value identity;
  for (auto [position, lane] : llvm::enumerate(wanted)) {
    if (lane.vector || lane.index == kUnneeded || !reducer)
      continue;
    identity = reducer->materialize(identity, lanes);
    lane = {identity, static_cast<int64_t>(position)};
  }
  return buildShuffles(b, wanted);
}
