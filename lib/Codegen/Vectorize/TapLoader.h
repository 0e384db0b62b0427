//===- TapLoader.h - Loads the taps of a tile -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_TAPLOADER_H
#define POOLING_LIB_CODEGEN_VECTORIZE_TAPLOADER_H

#include "TileAxis.h"

#include <map>

namespace mlir::pooling {

/// Neighbouring elements along the row, loaded as one.
struct Chunk {
  int64_t offset;
  int64_t width;

  Span getSpan() const { return {offset, offset + width}; }
};

/// Loads the taps of one tile, at a constant offset along each dimension.
///
/// From the origins that the tile can have, each offset is always valid, and is
/// loaded as it is; or never valid, and is not loaded; or else needs a guard.
/// A guard moves the position into the input, or along the row masks lanes,
/// and then selects the pad value. Interior tiles and tiles with a fixed origin
/// have no guards at all. With a border, a guard moves the position to the
/// element that the tap reads.
class TapLoader {
public:
  /// Fails if each output has to look its taps up in tables.
  static std::optional<TapLoader> get(const TileContext &context,
                                      const Tile &tile,
                                      ArrayRef<TapCursor> cursors, Mask mask);

  const TileAxis &getAxis(unsigned dim) const { return axes[dim]; }

  /// Returns `inBody`, one of the pool's shared values, at `width` neighbouring
  /// taps, or null if they are padding that need not be reduced. More than one
  /// must be a chunk that this loader has approved.
  Value load(Value inBody, ArrayRef<int64_t> offsets, int64_t width);
  /// Returns the lanes of `chunk` that are no padding, if `load` leaves it to
  /// the caller to drop the others. Null stands for all.
  Value getLanesToReduce(Chunk chunk);
  /// Returns where a tap at `offsets` is valid, whose lanes are at `inRow`, or
  /// nothing if it never is. A lane without an offset is not.
  std::optional<Mask> getValidity(ArrayRef<int64_t> offsets,
                                  ArrayRef<std::optional<int64_t>> inRow);

  /// Returns the chunk to take the element at `offset` along the row from, or
  /// nothing if no window of the tile has it. The chunk of an element that is
  /// never valid is all padding, and need not hold it.
  std::optional<Chunk> findChunk(int64_t offset) const;
  /// Returns the offset in that chunk of what the tap at `offset` reads. The
  /// two differ in a border whose place the tile knows.
  int64_t resolve(int64_t offset) const;
  /// Whether `chunk` may be loaded in one plain access.
  bool canLoad(Chunk chunk) const;
  /// The offset along the row from which most chunks are whole vectors apart.
  int64_t getGridOrigin() const;

private:
  struct GuardedPosition {
    Index position;
    Value isValid;
  };

  /// The row, and what a border shows of it before and after it.
  enum class Image { Row, Low, High };

  TapLoader(const TileContext &context, const Tile &tile, Mask mask)
      : context(context), b(context.b), tile(tile), mask(mask),
        rowDim(context.row.dim) {}

  bool masksLanes(unsigned dim) const {
    return dim == rowDim && tile.lanes > 1 &&
           !context.target.needsAlignedVectors();
  }
  const GuardedPosition &getPosition(unsigned dim, Chunk chunk);
  Value buildValidLanes(ArrayRef<int64_t> inRow);
  Value getValidLanes(Chunk chunk);
  Value getUnpaddedLanes(Chunk chunk);
  Value getPadding(int64_t width) const;
  /// Reads the source and applies the prologue. Lanes outside `where` may lie
  /// past the row, and those outside `inRows` anywhere.
  Value readTaps(ArrayRef<Coordinate> position, int64_t width, Mask where,
                 Mask inRows) const;
  Value loadAcrossBorder(ArrayRef<Index> origin, Chunk chunk);
  Value loadImage(Image image, SmallVector<Index> origin, Chunk chunk);
  /// Returns the lanes of `chunk` that lie before the start or the end of the
  /// row, if `base` is the position of offset 0 in `image`.
  Value getLanesBelow(const Index &base, Image image, bool isEnd, Chunk chunk);
  Value computeFromTap(Value inBody, Value tap, int64_t width) const;
  Value computeAt(Value inBody, ArrayRef<Coordinate> position, int64_t width,
                  Mask where, int64_t prefetchDistance = 0) const;
  /// Whether this load is the one for a cache line that no earlier tile read.
  bool startsOwnLine(ArrayRef<int64_t> offsets, int64_t width) const;
  Chunk findUnalignedChunk(int64_t offset) const;
  Chunk findAlignedChunk(int64_t offset) const;

  const TileContext &context;
  ImplicitLocOpBuilder &b;
  const Tile &tile;
  Mask mask;
  unsigned rowDim;
  SmallVector<TileAxis, 0> axes;
  std::map<std::array<int64_t, 3>, GuardedPosition> positions;
  std::map<SmallVector<int64_t>, Value> validLanes;
  std::map<std::tuple<Image, bool, int64_t, int64_t>, Value> lanesBelow;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_TAPLOADER_H
