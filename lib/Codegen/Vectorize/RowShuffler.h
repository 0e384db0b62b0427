//===- RowShuffler.h - Shuffle a row into taps ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_ROWSHUFFLER_H
#define POOLING_LIB_CODEGEN_VECTORIZE_ROWSHUFFLER_H

#include "../Builders/Shuffle.h"
#include "PartialReducer.h"
#include "TapLoader.h"

#include <functional>

namespace mlir::pooling {

/// A row of a tile, when lanes hold neighbouring outputs. The row is fetched
/// once, in contiguous chunks, and shuffles turn those into one tap of each
/// output. With 4 lanes, 3 taps, stride 2 and a pad:
///
///   chunks    [. . . z] [a b c d] [e f g h]
///   tap 1     [a c e g]    split off the chunks
///   tap 2     [b d f h]    split off the chunks
///   tap 0     [z b d f]    tap 2, moved on by one lane
class RowShuffler {
public:
  /// Gives a chunk of the row, or null for the identity of `reducer`.
  using Fetch = std::function<Value(Chunk)>;

  /// Without a `reducer`, a lane that has no tap holds any value. If
  /// `fetchesAreLoads`, fetching an overlapping chunk beats a shuffle.
  RowShuffler(const TileContext &context, const TapLoader &loader,
              const PartialReducer *reducer, int64_t lanes, Fetch fetch,
              bool fetchesAreLoads);

  /// Returns tap number `tap` of the outputs from `output` on.
  Value getTaps(int64_t output, int64_t tap);
  /// Returns the reductions of their windows.
  Value reduceWindows(int64_t output);

private:
  /// Whether those windows are all alike, and the usual stride apart.
  bool areEven(int64_t output) const;
  /// Returns the reductions of `length` taps, from `offset` on in the first
  /// lane and `stride` further in each next one.
  Value getRun(int64_t offset, int64_t length, int64_t stride);
  Value joinHalves(int64_t offset, int64_t length, int64_t stride);
  /// Returns a chunk that holds all of `offsets` and is cheap to fetch, if any.
  std::optional<Chunk> findOwnChunk(Span offsets) const;
  Lane findElement(int64_t offset);
  /// A lane without a vector is the identity, or if its index is negative, one
  /// that no output needs.
  Value assemble(function_ref<Lane(int64_t)> getLane);

  ImplicitLocOpBuilder &b;
  const TapLoader &loader;
  const TileAxis &axis;
  const PartialReducer *reducer;
  int64_t lanes;
  Fetch fetch;
  bool fetchesAreLoads;
  std::map<std::array<int64_t, 3>, Value> runs;
  std::map<std::pair<int64_t, int64_t>, Value> unevenTaps;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_ROWSHUFFLER_H
