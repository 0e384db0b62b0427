//===- TileVectorizer.h - Compute and store one tile ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_TILEVECTORIZER_H
#define POOLING_LIB_CODEGEN_VECTORIZE_TILEVECTORIZER_H

#include "../Builders/Loops.h"
#include "../Schedule/Tile.h"
#include "BodyVectorizer.h"
#include "NaNProbe.h"
#include "NearTaps.h"
#include "PartialReducer.h"
#include "SumLoops.h"
#include "TapLoader.h"
#include "TileContext.h"

namespace mlir::pooling {

/// Builds all that a tile needs: loops over the taps that are not unrolled,
/// with the accumulators as their arguments, then the epilogue and the stores.
void vectorizeTile(const TileContext &context, const Tile &tile);

/// Builds the tiles of a box that share the middle of their long windows.
void vectorizeBox(const TileContext &context, const Tile &box);

/// Builds a version of the tile for each of `spans`, which `NearTaps` lists,
/// and one for any windows.
void vectorizeNearOrFar(const TileContext &context, const Tile &tile,
                        ArrayRef<int64_t> spans);

/// The code for rare cases is small: one vector at a time, with loops.
void buildRareTile(const TileContext &context, const Tile &tile);

/// One vector of outputs.
struct OutputVector {
  /// Where it lies within the tile, and in the result.
  SmallVector<int64_t> inTile;
  SmallVector<Coordinate> position;
  /// The reduction's body, with what all taps of this output share.
  BodyVectorizer body;
  std::optional<NearTaps> near = std::nullopt;
};

/// The accumulators of all outputs in turn. With a combiner these are partial
/// results that start from the identity, which is null outside loops.
using Accumulators = SmallVector<Value>;

/// Builds the code of one tile. Its loops over taps are in TapLoops.cpp, and
/// what those loops contain in UnrolledTaps.cpp.
class TileVectorizer {
public:
  TileVectorizer(const TileContext &context, const Tile &tile);
  /// Has `build` take the windows to lie close together. Returns whether they
  /// do, or null if that gains nothing. `build` must then not be called.
  Value assumeNear(int64_t numVectors);
  void build();

  /// Reduces `taps` along the long dimension, of the windows that come first
  /// along it in `tile`. They must hold the context's `middle`, if it has one.
  static Middle reduceMiddle(const TileContext &context, const Tile &tile,
                             Span taps);

private:
  bool mayOverrun(unsigned dim, int64_t inTile) const;
  void addOutput(ArrayRef<int64_t> inTile);
  Value getStartValue(OutputVector &output, unsigned accumulator);

  Accumulators reduceWindows(const Accumulators &starts);
  Accumulators loopOverAllTaps(const Accumulators &starts);
  Accumulators loopOverTaps(unsigned dim, const Accumulators &accumulators);
  Accumulators loopOverShare(const IndexRange &taps, Accumulators accumulators);
  Accumulators buildTapLoop(unsigned dim, ArrayRef<Index> begins,
                            ArrayRef<Index> ends, int64_t step,
                            const Accumulators &accumulators, LoopBody body);
  Accumulators reduceGap(const TileAxis &axis);
  Accumulators reduceUnrolled(Accumulators accumulators, Mask mask,
                              bool finishEach = false);
  /// Binds in `body` what it reads at a tap, and returns where that tap counts.
  using TapBinder = function_ref<std::optional<Mask>(
      BodyVectorizer &body, const OutputVector &, ArrayRef<int64_t> tap)>;
  std::optional<Mask> findValidLanes(TapLoader &loader,
                                     const OutputVector &output,
                                     ArrayRef<int64_t> tap) const;
  Mask compareWithLengths(BodyVectorizer &body) const;
  void reduceTapByTap(const OutputVector &output,
                      MutableArrayRef<Value> accumulators, Mask mask,
                      TapBinder bindTap);

  /// Near windows along a row are reduced along the other dimensions first. The
  /// loops then carry the vectors of each output's piece of the row.
  bool reducesColumnsFirst() const;
  Accumulators reduceColumns(Accumulators columns);
  Accumulators reduceColumnsThenRow();

  void finishAll(Accumulators accumulators);
  void finish(OutputVector &output, ArrayRef<Value> accumulators,
              const Index &numStored);
  void recomputeIf(Value condition);

  MutableArrayRef<Value> getSlice(Accumulators &all, size_t output) const {
    size_t count = pool.nextAccumulators.size();
    return MutableArrayRef(all).slice(output * count, count);
  }

  const TileContext &context;
  const Pool &pool;
  ImplicitLocOpBuilder &b;
  const Tile &tile;

  unsigned rowDim;
  /// The accumulators' lanes, whether they hold outputs or taps.
  int64_t lanes;
  /// The lanes that hold outputs of the tile: all, unless its row is shorter.
  int64_t numUsed;
  /// Set if the result's row may end inside the tile: how many of its elements
  /// remain, and the mask of the lanes that hold them. Such a tile is one
  /// vector wide, except in a first sweep.
  std::optional<Index> numLeft;
  Mask liveLanes;
  /// If set, loops visit only these taps, of which there are at most so many.
  std::optional<IndexRange> loopedTaps;
  int64_t mostLoopedTaps = 0;
  /// This thread's number in the team that shares the tile's taps.
  Index member = 0;
  /// For each dimension, unless the loops carry one plain running result.
  SmallVector<SumBlocks> sumBlocks;
  std::optional<PartialReducer> reducer;
  NaNProbe probe;
  std::vector<OutputVector> outputs;
  SmallVector<TapCursor> cursors;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_TILEVECTORIZER_H
