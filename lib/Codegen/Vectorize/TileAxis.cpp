//===- TileAxis.cpp - The windows of a tile along one dimension -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileAxis.h"

#include "BodyVectorizer.h"

using namespace mlir;
using namespace mlir::pooling;

/// Beyond any offset, yet safe to add to and to multiply by a pixel's size.
constexpr int64_t kFar = INT64_MAX / 4 / kMaxScheduleFactor;
/// A shorter gap costs less unrolled than as a loop.
constexpr int64_t kMinGapSteps = 4;

/// Sets what is valid, given the least and greatest base where they are known.
static void setValid(TileAxis &axis, const Index &firstBase,
                     const Index &lastBase, const Index &size) {
  auto getOr = [](const Index &value, int64_t fallback) {
    return std::clamp(value.getConstant().value_or(fallback), -kFar, kFar);
  };
  axis.alwaysValid = {getOr(0 - firstBase, kFar),
                      getOr(size - lastBase, -kFar)};
  axis.sometimesValid = {getOr(0 - lastBase, -kFar),
                         getOr(size - firstBase, kFar)};
}

static void setUsedToWindows(TileAxis &axis) {
  for (Taps taps : axis.windows) {
    if (taps.count == 0)
      continue;
    if (axis.used.size() == 0)
      axis.used = {taps.first, taps.first};
    axis.used = {std::min(axis.used.begin, taps.first),
                 std::max(axis.used.end, taps.first + taps.count)};
  }
}

static void assumeValid(TileAxis &axis, bool atBegin, bool atEnd) {
  if (atBegin)
    axis.alwaysValid.begin = std::min(axis.alwaysValid.begin, axis.used.begin);
  if (atEnd)
    axis.alwaysValid.end = std::max(axis.alwaysValid.end, axis.used.end);
}

static Index getLastOrigin(const TileRange &range) {
  return range.lastOrigin.value_or(ShapedType::kDynamic);
}

/// Returns the taps that all windows hold, from the start of the last window
/// on. Their number is a multiple of a vector, so that cutting them out keeps
/// the other taps on their grid of vectors.
static Span findGap(const WindowAxis &window, int64_t first, int64_t outputs,
                    int64_t lanes) {
  int64_t begin = first + (outputs - 1) * window.stride;
  begin += llvm::mod(-begin, lanes);
  int64_t step = lanes > 1 ? lanes * window.stride : 1;
  int64_t steps =
      (first + window.kernel.getStatic() - 1 - window.stride - begin) / step;
  return steps < kMinGapSteps ? Span() : Span{begin, begin + steps * step};
}

Span pooling::findSharedTaps(const WindowAxis &window, int64_t outputs,
                             int64_t lanes) {
  int64_t step = lanes * window.stride;
  Span taps{outputs * window.stride + lanes,
            window.kernel.getStatic() - window.stride - step};
  return taps.size() < kMinGapSteps * step ? Span() : taps;
}

static TileAxis getSliding(const TileContext &context, const Tile &tile,
                           unsigned dim, const TapCursor &cursor) {
  const WindowAxis &window = context.windows[dim];
  const WindowAxis &known = context.pool.dims[dim].window;
  const TileRange &range = tile.ranges[dim];
  int64_t staticLow = window.low.getConstant().value_or(0);
  int64_t lanes = dim == context.row.dim ? tile.lanes : 1;
  bool isUnrolled = context.isUnrolled(dim);
  int64_t numTaps = isUnrolled ? window.kernel.getStatic() : 1;

  TileAxis axis;
  axis.base =
      window.start(range.origin) + staticLow + cursor.tap * window.dilation;
  axis.size = window.inputSize;
  axis.stride = window.stride;
  axis.dilation = window.dilation;
  axis.hasLowPad = !window.low.is(0);
  axis.hasHighPad = !window.high.is(0);
  axis.border = window.border;
  axis.used = {-staticLow, -staticLow + (range.size - 1) * window.stride +
                               (numTaps - 1) * window.dilation + 1};
  if (dim == context.row.dim)
    axis.used.end += context.schedule.getTapLanes() - 1;
  if (dim == context.longDim)
    axis.gap = findGap(window, -staticLow, range.size, lanes);
  for (int64_t output : llvm::seq(std::max(range.size, lanes)))
    axis.windows.push_back(
        {output * window.stride - staticLow, numTaps - axis.gap.size()});

  // Scratch memory holds only this tile's part of an unpooled dimension, so no
  // chunk may reach further.
  if (context.hasStagedSource && !context.target.needsAlignedVectors() &&
      !context.pool.dims[dim].isPooled() && !window.hasBorder()) {
    axis.alwaysValid = axis.sometimesValid = axis.used;
    return axis;
  }

  // The base lies between those of the first and the last tile, plus what a
  // loop over the taps adds.
  Index dynamicLow = window.low.getConstant() ? 0 : ShapedType::kDynamic;
  setValid(axis, Index(range.firstOrigin) * window.stride - dynamicLow,
           getLastOrigin(range) * window.stride - dynamicLow +
               (isUnrolled ? 0 : known.extent() - 1),
           known.inputSize);
  // Which element a tap reads then depends on the origin, wherever it lies.
  if (window.hasBorder() && !axis.hasFixedBorder())
    axis.sometimesValid = {-kFar, kFar};
  bool isInside = range.isInterior || cursor.isClipped;
  assumeValid(axis, isInside,
              isInside || (!axis.hasHighPad && !range.mayOverrun));
  return axis;
}

/// The windows that span a position repeat with their stride.
static std::optional<TileAxis>
getInverse(const TileContext &context, const TileRange &range, unsigned dim) {
  const PoolDim &known = context.pool.dims[dim];
  const WindowAxis &forward = known.inverse->windows;
  if (!range.origin.getConstant() && range.alignment % forward.stride != 0)
    return std::nullopt;
  int64_t phase = range.firstOrigin % forward.stride;

  TileAxis axis;
  axis.base = floorDiv(range.origin - phase, forward.stride);
  axis.size = context.windows[dim].inputSize;
  axis.hasLowPad = axis.hasHighPad = true;
  for (int64_t output : llvm::seq(range.size)) {
    IndexRange spanning = forward.windowsSpanning(phase + output);
    axis.windows.push_back(
        {spanning.begin.getStatic(), spanning.size().getStatic()});
  }
  setUsedToWindows(axis);
  setValid(axis, range.firstOrigin / forward.stride,
           floorDiv(getLastOrigin(range), forward.stride), forward.outputSize);
  assumeValid(axis, range.isInterior, range.isInterior);
  return axis;
}

/// Tables give constant offsets if they fold at the tile's origin, or if all of
/// the tile has one window.
static std::optional<TileAxis> getTabulated(const TileContext &context,
                                            const Tile &tile, unsigned dim,
                                            const TapCursor &cursor) {
  const Pool &pool = context.pool;
  const TileRange &range = tile.ranges[dim];
  for (auto [other, along] : llvm::enumerate(tile.ranges))
    if (other != dim && along.size > 1 && pool.tableVariesAlong(dim, other))
      return std::nullopt;
  bool varies = range.size > 1 && pool.tableVariesAlong(dim, dim);
  if (varies ? !context.isUnrolled(dim) || !pool.hasConstantTables(dim) ||
                   !range.origin.getConstant()
             : dim == context.row.dim)
    return std::nullopt;

  TileAxis axis;
  SmallVector<Coordinate> output =
      llvm::map_to_vector(tile.ranges, [](const TileRange &along) {
        return Coordinate{along.origin};
      });
  for (int64_t inTile : llvm::seq(varies ? range.size : 1)) {
    output[dim].first = range.origin + inTile;
    BodyVectorizer body(context, pool.reduction, context.getLoops(output),
                        /*lanes=*/1);
    Index start(context.b, body.compute(pool.dims[dim].start)), length = 1;
    if (!cursor.isClipped)
      length = min({context.b, body.compute(pool.dims[dim].length)},
                   context.windows[dim].kernel);
    if (!varies)
      axis.base = std::exchange(start, 0) + cursor.tap;
    if (!start.getConstant() || length.getConstant().value_or(-1) < 0)
      return std::nullopt;
    axis.windows.push_back({start.getStatic(), length.getStatic()});
  }
  axis.windows.resize(range.size, axis.windows.front());
  setUsedToWindows(axis);
  axis.alwaysValid = axis.sometimesValid = axis.used;
  return axis;
}

static void countElements(TileAxis &axis, int64_t pixelSize) {
  for (Span *span : {&axis.used, &axis.alwaysValid, &axis.sometimesValid})
    *span = {span->begin * pixelSize, span->end * pixelSize};
  axis.stride = 1;
  axis.dilation *= pixelSize;
  for (Taps taps : std::exchange(axis.windows, {}))
    for (int64_t channel : llvm::seq(pixelSize))
      axis.windows.push_back({taps.first * pixelSize + channel, taps.count});
}

std::optional<TileAxis> TileAxis::get(const TileContext &context,
                                      const Tile &tile, unsigned dim,
                                      const TapCursor &cursor) {
  const PoolDim &known = context.pool.dims[dim];
  std::optional<TileAxis> axis;
  if (known.inverse && context.isUnrolled(dim))
    axis = getInverse(context, tile.ranges[dim], dim);
  if (!axis)
    axis = known.start ? getTabulated(context, tile, dim, cursor)
                       : getSliding(context, tile, dim, cursor);
  if (!axis || dim != context.row.dim)
    return axis;
  if (static_cast<int64_t>(axis->windows.size()) < tile.lanes)
    axis->windows.resize(tile.lanes);
  if (context.row.pixelSize > 1)
    countElements(*axis, context.row.pixelSize);
  return axis;
}
