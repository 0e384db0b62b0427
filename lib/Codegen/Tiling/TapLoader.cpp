//===- TapLoader.cpp - Load the input under a tile, unpadded --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TapLoader.h"

#include "Loops.h"
#include "Prologue.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

/// Beyond any offset, yet safe to add to.
constexpr int64_t kFar = INT64_MAX / 4;
constexpr int64_t kCacheLineBytes = 64;

static int64_t alignDown(int64_t value, int64_t alignment) {
  return value - llvm::mod(value, alignment);
}

TapLoader::TapLoader(const Kernel &kernel, const Tile &tile,
                     ArrayRef<TapCursor> cursors, Mask mask)
    : kernel(kernel), b(kernel.b), tile(tile), mask(mask),
      innermost(kernel.pool.getInnermostDim()) {
  for (auto [dim, range, cursor] : llvm::enumerate(tile.ranges, cursors))
    axes.push_back(buildAxis(dim, range, cursor));
}

TapLoader::Axis TapLoader::buildAxis(unsigned dim, const TileRange &range,
                                     const TapCursor &cursor) const {
  const WindowAxis &window = kernel.windows[dim];
  int64_t staticLow = window.low.getConstant().value_or(0);
  bool isUnrolled = kernel.isUnrolled(dim);

  Axis axis;
  axis.base =
      window.start(range.origin) + staticLow + cursor.tap * window.dilation;
  axis.numTaps = isUnrolled ? window.kernel.getStatic() : 1;
  axis.used = {-staticLow, -staticLow + (range.size - 1) * window.stride +
                               (axis.numTaps - 1) * window.dilation + 1};
  if (dim == innermost)
    axis.used.end += kernel.schedule.getTapLanes() - 1;
  axis.alwaysValid = {kFar, -kFar};
  axis.sometimesValid = {-kFar, kFar};

  // The base lies between those of the first and the last tile, plus what a
  // loop over the taps adds.
  if (window.low.getConstant()) {
    Index firstBase = Index(range.firstOrigin) * window.stride;
    Index lastBase =
        Index(range.lastOrigin.value_or(ShapedType::kDynamic)) * window.stride +
        (isUnrolled ? 0 : kernel.pool.dims[dim].window.extent() - 1);
    Index size = kernel.pool.dims[dim].window.inputSize;
    auto setIfKnown = [](int64_t &bound, const Index &value) {
      bound = value.getConstant().value_or(bound);
    };
    setIfKnown(axis.alwaysValid.begin, 0 - firstBase);
    setIfKnown(axis.alwaysValid.end, size - lastBase);
    setIfKnown(axis.sometimesValid.begin, 0 - lastBase);
    setIfKnown(axis.sometimesValid.end, size - firstBase);
  }

  bool isInside = range.isInterior || cursor.isClipped;
  if (isInside)
    axis.alwaysValid.begin = std::min(axis.alwaysValid.begin, axis.used.begin);
  if (isInside || (window.high.is(0) && !range.mayOverrun))
    axis.alwaysValid.end = std::max(axis.alwaysValid.end, axis.used.end);
  return axis;
}

int64_t TapLoader::getOffset(unsigned dim, int64_t output, int64_t tap) const {
  const WindowAxis &window = kernel.windows[dim];
  return axes[dim].used.begin + output * window.stride + tap * window.dilation;
}

const TapLoader::GuardedPosition &TapLoader::getPosition(unsigned dim,
                                                         Chunk chunk) {
  auto [entry, isNew] = positions.try_emplace({dim, chunk.offset, chunk.width});
  GuardedPosition &guarded = entry->second;
  if (!isNew)
    return guarded;

  const Axis &axis = axes[dim];
  const WindowAxis &window = kernel.windows[dim];
  Index wanted = guarded.position = axis.base + chunk.offset;
  // An edge can stand in for one tap, but not for a chunk of them. Past the
  // last output nothing is stored, so any value will do.
  bool isChunked = dim == innermost && tile.lanes > 1;
  bool needsPadValue = isChunked || !kernel.pool.canRepeatEdge(dim);
  if (chunk.offset < axis.alwaysValid.begin) {
    guarded.position = max(guarded.position, 0);
    if (needsPadValue && !window.low.is(0))
      guarded.isValid = buildIsLess(b, -1, wanted);
  }
  if (chunk.offset + chunk.width > axis.alwaysValid.end) {
    guarded.position = min(guarded.position, window.inputSize - chunk.width);
    if (needsPadValue && !window.high.is(0))
      guarded.isValid = buildAnd(b, guarded.isValid,
                                 buildIsLess(b, wanted, window.inputSize));
  }
  return guarded;
}

bool TapLoader::startsOwnLine(ArrayRef<int64_t> offsets, int64_t width) const {
  for (auto [dim, axis] : llvm::enumerate(axes))
    if (dim != innermost &&
        offsets[dim] <
            axis.used.end - tile.ranges[dim].size * kernel.windows[dim].stride)
      return false;
  int64_t line =
      kCacheLineBytes * 8 / kernel.pool.getStoredType().getIntOrFloatBitWidth();
  return width > 1 && llvm::mod(offsets[innermost], line) < width;
}

Value TapLoader::load(ArrayRef<int64_t> offsets, int64_t width) {
  auto getChunk = [&](unsigned dim) {
    return Chunk{offsets[dim], dim == innermost ? width : 1};
  };
  for (auto [dim, axis] : llvm::enumerate(axes))
    if (offsets[dim] + getChunk(dim).width <= axis.sometimesValid.begin ||
        offsets[dim] >= axis.sometimesValid.end)
      return {};

  SmallVector<Index> position;
  Value isValid;
  for (unsigned dim = 0; dim < axes.size(); ++dim) {
    const GuardedPosition &guarded = getPosition(dim, getChunk(dim));
    position.push_back(guarded.position);
    isValid = buildAnd(b, isValid, guarded.isValid);
  }
  const Buffer &source = kernel.getSource();
  Index offset = source.getOffset(position);
  if (int64_t distance = kernel.schedule.getPrefetch();
      distance && startsOwnLine(offsets, width))
    source.prefetch(offset + distance);
  Value value = buildPrologue(kernel, position, width, mask,
                              source.load(offset, width, mask));
  if (!isValid)
    return value;
  return arith::SelectOp::create(b, isValid, value, getPadding(width));
}

Value TapLoader::getPadding(int64_t width) const {
  Value value = kernel.pool.padValue;
  // Without a pad, only outputs past the end read outside the input.
  if (!value)
    value =
        arith::ConstantOp::create(b, b.getZeroAttr(kernel.pool.tap.getType()));
  return broadcastToLanes(b, value, width);
}

std::optional<Chunk> TapLoader::findChunk(int64_t offset) const {
  const Axis &axis = axes[innermost];
  if (offset < axis.used.begin || offset >= axis.used.end)
    return std::nullopt;
  if (offset < axis.sometimesValid.begin || offset >= axis.sometimesValid.end)
    return Chunk{axis.sometimesValid.end, tile.lanes};

  // The CPU has no guards along a row: a chunk that would stick out moves in.
  if (!kernel.schedule.isCuda())
    return Chunk{std::clamp(alignDown(offset, tile.lanes),
                            axis.alwaysValid.begin,
                            axis.alwaysValid.end - tile.lanes),
                 tile.lanes};

  // A GPU's chunks are aligned, so each lies wholly inside or outside the row.
  const WindowAxis &window = kernel.windows[innermost];
  int64_t width =
      std::gcd(kCudaVectorBytes * 8 /
                   kernel.pool.getStoredType().getIntOrFloatBitWidth(),
               window.inputSize.getStatic());
  const TileRange &range = tile.ranges[innermost];
  width = std::gcd(width, range.origin.getConstant().value_or(range.size) *
                              window.stride);
  // Of a chunk in the halo, only the part that the windows reach is loaded.
  int64_t begin = std::max(alignDown(offset, width), axis.used.begin);
  int64_t last = std::min(alignDown(offset, width) + width, axis.used.end) - 1;
  while (width > 1 && alignDown(begin, width / 2) == alignDown(last, width / 2))
    width /= 2;
  return Chunk{alignDown(offset, width), width};
}

bool TapLoader::canLoadLanesAt(int64_t offset) const {
  if (kernel.windows[innermost].stride != 1)
    return false;
  if (!kernel.pool.dims[innermost].isPooled())
    return true;
  const Span &valid = axes[innermost].alwaysValid;
  return !kernel.schedule.isCuda() && offset >= valid.begin &&
         offset + tile.lanes <= valid.end;
}
