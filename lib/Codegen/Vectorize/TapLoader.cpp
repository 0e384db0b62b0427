//===- TapLoader.cpp - Loads the taps of a tile ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TapLoader.h"

#include "../Builders/Loops.h"
#include "BodyVectorizer.h"
#include "Prologue.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

static int64_t alignDown(int64_t value, int64_t alignment) {
  return value - llvm::mod(value, alignment);
}

std::optional<TapLoader> TapLoader::get(const TileContext &context,
                                        const Tile &tile,
                                        ArrayRef<TapCursor> cursors,
                                        Mask mask) {
  if (context.pool.hasTables &&
      (context.target.needsAlignedVectors() || tile.lanes == 1))
    return std::nullopt;
  TapLoader loader(context, tile, mask);
  for (auto [dim, cursor] : llvm::enumerate(cursors)) {
    std::optional<TileAxis> axis = TileAxis::get(context, tile, dim, cursor);
    if (!axis)
      return std::nullopt;
    loader.axes.push_back(std::move(*axis));
  }
  return loader;
}

//===----------------------------------------------------------------------===//
// Guards
//===----------------------------------------------------------------------===//

const TapLoader::GuardedPosition &TapLoader::getPosition(unsigned dim,
                                                         Chunk chunk) {
  auto [entry, isNew] = positions.try_emplace({dim, chunk.offset, chunk.width});
  GuardedPosition &guarded = entry->second;
  if (!isNew)
    return guarded;

  const TileAxis &axis = axes[dim];
  Index wanted = guarded.position = axis.base + chunk.offset;
  if (axis.border != Border::None && chunk.width == 1) {
    const WindowAxis &window = context.windows[dim];
    if (chunk.offset < axis.alwaysValid.begin)
      guarded.position = window.foldLow(guarded.position);
    if (chunk.offset >= axis.alwaysValid.end)
      guarded.position = window.foldHigh(guarded.position);
    return guarded;
  }
  // Clamping to the edge can replace the pad value for a single tap, but not
  // for a vector of neighbouring taps. Outputs past the end are not stored, so
  // their taps may have any value.
  bool isChunked = dim == rowDim && tile.lanes > 1;
  bool needsPadValue =
      isChunked || !context.pool.canRepeatEdge(dim) || context.pool.hasTables;
  if (chunk.offset < axis.alwaysValid.begin) {
    guarded.position = max(guarded.position, 0);
    if (needsPadValue && axis.hasLowPad)
      guarded.isValid = buildIsLess(b, -1, wanted);
  }
  if (chunk.offset + chunk.width > axis.alwaysValid.end) {
    guarded.position = min(guarded.position, axis.size - chunk.width);
    if (needsPadValue && axis.hasHighPad)
      guarded.isValid =
          buildAnd(b, guarded.isValid, buildIsLess(b, wanted, axis.size));
  }
  return guarded;
}

Value TapLoader::buildValidLanes(ArrayRef<int64_t> inRow) {
  const TileAxis &axis = axes[rowDim];
  auto [least, greatest] = std::minmax_element(inRow.begin(), inRow.end());
  int64_t first = *least, span = *greatest + 1 - first;
  if (axis.alwaysValid.contains({first, first + span}))
    return {};
  auto [entry, isNew] = validLanes.try_emplace(llvm::to_vector(inRow));
  Value &valid = entry->second;
  if (!isNew)
    return valid;
  if (!axis.isGuarded())
    return valid =
               buildLaneMask(b, llvm::map_to_vector(inRow, [&](int64_t offset) {
                               return axis.alwaysValid.contains(offset);
                             }));

  // Masks compare lane offsets in integers of the element's width. If those can
  // number the tile's whole row, all its masks share the same two bounds.
  unsigned bits = getBitWidth(context.source.getElementType());
  Span counted{axis.used.begin, axis.used.end + tile.lanes};
  if (!counted.contains({first, first + span}) ||
      !llvm::isIntN(std::min(bits, 32U), counted.size()))
    counted = {first, first + span};
  SmallVector<int64_t> steps = llvm::map_to_vector(
      inRow, [&](int64_t offset) { return offset - counted.begin; });
  auto liesBefore = [&](const Index &position) {
    Index bound =
        (position - axis.base) * context.row.pixelSize - counted.begin;
    return buildLanesBelow(b, steps, counted.size(), bound, bits);
  };
  if (first < axis.alwaysValid.begin)
    valid = buildNot(b, liesBefore(0));
  if (first + span > axis.alwaysValid.end)
    valid = buildAnd(b, valid, liesBefore(axis.size));
  return valid;
}

Value TapLoader::getValidLanes(Chunk chunk) {
  if (!masksLanes(rowDim))
    return {};
  return buildValidLanes(
      llvm::to_vector(llvm::seq(chunk.offset, chunk.offset + chunk.width)));
}

/// Lanes that lie outside the data, but in no pad, belong to no stored output.
Value TapLoader::getUnpaddedLanes(Chunk chunk) {
  const TileAxis &axis = axes[rowDim];
  bool mayHoldPad =
      (axis.hasLowPad && chunk.offset < axis.alwaysValid.begin) ||
      (axis.hasHighPad && chunk.getSpan().end > axis.alwaysValid.end);
  return axis.isGuarded() && mayHoldPad && axis.border == Border::None
             ? getValidLanes(chunk)
             : Value();
}

Value TapLoader::getLanesToReduce(Chunk chunk) {
  const Pool &pool = context.pool;
  return pool.isSeparable() && pool.canSkipPadding ? getUnpaddedLanes(chunk)
                                                   : Value();
}

std::optional<Mask>
TapLoader::getValidity(ArrayRef<int64_t> offsets,
                       ArrayRef<std::optional<int64_t>> inRow) {
  Mask valid;
  for (auto [dim, axis] : llvm::enumerate(axes)) {
    if (dim == rowDim)
      continue;
    if (!axis.sometimesValid.contains(offsets[dim]))
      return std::nullopt;
    valid = valid.narrow(b, getPosition(dim, {offsets[dim], 1}).isValid);
  }

  const TileAxis &axis = axes[rowDim];
  SmallVector<bool> isLive =
      llvm::map_to_vector(inRow, [&](std::optional<int64_t> offset) {
        return offset && axis.sometimesValid.contains(*offset);
      });
  const bool *live = llvm::find(isLive, true);
  if (live == isLive.end())
    return std::nullopt;
  if (llvm::is_contained(isLive, false))
    valid = valid.narrow(b, buildLaneMask(b, isLive));
  if (!axis.isGuarded() || !(axis.hasLowPad || axis.hasHighPad))
    return valid;
  int64_t any = *inRow[live - isLive.begin()];
  return valid.narrow(b, buildValidLanes(llvm::map_to_vector(
                             inRow, [&](std::optional<int64_t> offset) {
                               return offset.value_or(any);
                             })));
}

//===----------------------------------------------------------------------===//
// Loads
//===----------------------------------------------------------------------===//

bool TapLoader::startsOwnLine(ArrayRef<int64_t> offsets, int64_t width) const {
  for (auto [dim, axis] : llvm::enumerate(axes))
    if (dim != rowDim &&
        offsets[dim] < axis.used.end - tile.ranges[dim].size * axis.stride)
      return false;
  int64_t line = context.target.getCacheLine() * 8 /
                 getBitWidth(context.source.getElementType());
  return width > 1 && llvm::mod(offsets[rowDim], line) < width;
}

Value TapLoader::getPadding(int64_t width) const {
  const Pool &pool = context.pool;
  // Without a pad, only outputs past the end read outside the input.
  TypedAttr constant = b.getZeroAttr(getSignless(pool.tap.getType()));
  Value value =
      !pool.padValue || matchPattern(pool.padValue, m_Constant(&constant))
          ? arith::ConstantOp::create(b, constant)
          : BodyVectorizer(context, pool.reduction, /*loops=*/{}, width)
                .compute(pool.padValue);
  return broadcastToLanes(b, value, width);
}

Value TapLoader::computeFromTap(Value inBody, Value tap, int64_t width) const {
  BodyVectorizer body(context, context.pool.reduction, /*loops=*/{}, width);
  body.bind(context.pool.tap, tap);
  return body.computeLanes(inBody);
}

Value TapLoader::computeAt(Value inBody, ArrayRef<Coordinate> position,
                           int64_t width, Mask where,
                           int64_t prefetchDistance) const {
  const Pool &pool = context.pool;
  BodyVectorizer body(context, pool.reduction, context.getLoops(position),
                      width);
  body.mask = where;
  body.prefetchDistance = prefetchDistance;
  for (auto [dim, coordinate] : llvm::zip_equal(pool.dims, position))
    if (dim.position)
      body.bind(dim.position, coordinate);
  return body.computeLanes(inBody);
}

Value TapLoader::readTaps(ArrayRef<Coordinate> position, int64_t width,
                          Mask where, Mask inRows) const {
  const FlatMemRef &source = context.source;
  return buildPrologue(context, position, width, where,
                       source.load(source.getLaneOffset(position), width,
                                   context.mayReadPastRow ? inRows : where));
}

Value TapLoader::load(Value inBody, ArrayRef<int64_t> offsets, int64_t width) {
  const Pool &pool = context.pool;
  bool skipsPadding = pool.isSeparable() && pool.canSkipPadding;
  auto getChunk = [&](unsigned dim) {
    return Chunk{offsets[dim], dim == rowDim ? width : 1};
  };
  for (auto [dim, axis] : llvm::enumerate(axes))
    if (axis.border == Border::None &&
        (getChunk(dim).getSpan().end <= axis.sometimesValid.begin ||
         offsets[dim] >= axis.sometimesValid.end))
      return skipsPadding || pool.hasTables
                 ? Value()
                 : computeFromTap(inBody, getPadding(width), width);

  const TileAxis &row = axes[rowDim];
  bool crossesBorder = row.border != Border::None && row.isGuarded() &&
                       width > 1 && !context.target.needsAlignedVectors();
  SmallVector<Index> origin;
  Mask isValid;
  for (auto [dim, axis] : llvm::enumerate(axes)) {
    GuardedPosition guarded =
        masksLanes(dim) || (dim == rowDim && crossesBorder)
            ? GuardedPosition{axis.base, {}}
            : getPosition(dim, getChunk(dim));
    origin.push_back(guarded.position);
    isValid = isValid.narrow(b, guarded.isValid);
  }
  if (crossesBorder)
    return computeFromTap(inBody, loadAcrossBorder(origin, getChunk(rowDim)),
                          width);
  SmallVector<Coordinate> position =
      context.spread(origin, masksLanes(rowDim) ? offsets[rowDim] : 0, width);
  Mask where = mask.narrow(b, getValidLanes(getChunk(rowDim)));

  int64_t distance = !context.hasStagedSource && startsOwnLine(offsets, width)
                         ? context.schedule.getPrefetch()
                         : 0;
  if (pool.hasTables) {
    Value value = computeAt(inBody, position, width, where, distance);
    if (!skipsPadding || !isValid.uniform)
      return value;
    Value identity = arith::ConstantOp::create(b, pool.combiner->identity);
    return isValid.select(b, value, broadcastToLanes(b, identity, width));
  }

  const FlatMemRef &source = context.source;
  if (distance)
    source.prefetch(source.getLaneOffset(position) + distance);
  Value tap = readTaps(position, width, where, mask);
  if (!skipsPadding)
    isValid = isValid.narrow(b, getUnpaddedLanes(getChunk(rowDim)));
  if (isValid.uniform || isValid.perLane)
    tap = isValid.select(b, tap, getPadding(width));
  return computeFromTap(inBody, tap, width);
}

//===----------------------------------------------------------------------===//
// Chunks
//===----------------------------------------------------------------------===//

int64_t TapLoader::getGridOrigin() const {
  const TileAxis &axis = axes[rowDim];
  bool startsAtFirstTap = axis.isGuarded() || context.pool.hasTables;
  return masksLanes(rowDim) && startsAtFirstTap ? axis.used.begin : 0;
}

Chunk TapLoader::findUnalignedChunk(int64_t offset) const {
  const TileAxis &axis = axes[rowDim];
  auto getOnGrid = [&](int64_t width) {
    return getGridOrigin() + alignDown(offset - getGridOrigin(), width);
  };
  if (axis.isGuarded())
    return {getOnGrid(tile.lanes), tile.lanes};

  // A chunk that would cross the edge of the data is shifted inside. If the row
  // is shorter than a vector, the chunk is masked where masked loads are cheap,
  // and is narrowed otherwise.
  Span valid = axis.alwaysValid;
  int64_t width = llvm::bit_floor<uint64_t>(std::min(tile.lanes, valid.size()));
  if (width < tile.lanes && width < valid.size() &&
      context.target.hasMaskedLoads(
          getBitWidth(context.source.getElementType())))
    return {valid.begin, tile.lanes};
  return {std::clamp(getOnGrid(width), valid.begin, valid.end - width), width};
}

/// An aligned chunk lies wholly inside or outside the row.
Chunk TapLoader::findAlignedChunk(int64_t offset) const {
  const TileAxis &axis = axes[rowDim];
  int64_t width = std::gcd(context.target.getVectorBits() /
                               getBitWidth(context.pool.getStoredType()),
                           axis.size.getStatic());
  const TileRange &range = tile.ranges[rowDim];
  width = std::gcd(width, range.origin.getConstant().value_or(range.size) *
                              axis.stride);
  // Of a chunk in the halo, only the part that the windows reach is loaded.
  int64_t begin = std::max(alignDown(offset, width), axis.used.begin);
  int64_t last = std::min(alignDown(offset, width) + width, axis.used.end) - 1;
  while (width > 1 && alignDown(begin, width / 2) == alignDown(last, width / 2))
    width /= 2;
  return {alignDown(offset, width), width};
}

std::optional<Chunk> TapLoader::findChunk(int64_t offset) const {
  const TileAxis &axis = axes[rowDim];
  if (!axis.used.contains(offset))
    return std::nullopt;
  offset = resolve(offset);
  if (!axis.sometimesValid.contains(offset))
    return Chunk{axis.sometimesValid.end, tile.lanes};
  if (!context.target.needsAlignedVectors())
    return findUnalignedChunk(offset);
  if (!axis.used.contains(offset))
    return Chunk{offset, 1};
  // The elements of a border need not be neighbours.
  Chunk chunk = findAlignedChunk(offset);
  bool isWhole =
      axis.border == Border::None || axis.alwaysValid.contains(chunk.getSpan());
  return isWhole ? chunk : Chunk{offset, 1};
}

bool TapLoader::canLoad(Chunk chunk) const {
  if (context.target.needsAlignedVectors())
    return !context.pool.dims[rowDim].isPooled() &&
           axes[rowDim].border == Border::None;
  return axes[rowDim].alwaysValid.contains(chunk.getSpan());
}
