//===- Row.h - Taps of neighbouring outputs, by shuffles --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_ROW_H
#define POOLING_LIB_CODEGEN_TILING_ROW_H

#include "Folder.h"
#include "Shuffle.h"
#include "TapLoader.h"

#include <functional>

namespace mlir::pooling {

/// A row of a tile along the innermost dimension, when lanes hold neighbouring
/// outputs. The row is fetched once, in contiguous chunks, and shuffles turn
/// those into one tap of each output. With 4 lanes, 3 taps, stride 2 and a pad:
///
///   chunks    [. . . z] [a b c d] [e f g h]
///   tap 1     [a c e g]    split off the chunks
///   tap 2     [b d f h]    split off the chunks
///   tap 0     [z b d f]    tap 2, moved on by one lane
class Row {
public:
  /// Gives a chunk of the row, or null for the identity of `folder`.
  using Fetch = std::function<Value(Chunk)>;

  /// If `fetchesAreLoads`, fetching an overlapping chunk beats a shuffle.
  Row(const Kernel &kernel, const TapLoader &loader, const Folder *folder,
      int64_t lanes, Fetch fetch, bool fetchesAreLoads);

  /// Returns the taps of `lanes` outputs, of which the first is at `offset`.
  Value getTaps(int64_t offset) { return getRun(offset, 1); }
  /// Returns the folds of the windows whose first taps those are.
  Value foldWindows(int64_t offset, int64_t numTaps);

private:
  /// Returns the folds of the `length` taps from `offset` on.
  Value getRun(int64_t offset, int64_t length);
  Value joinHalves(int64_t offset, int64_t length);
  Lane findElement(int64_t offset);
  /// A lane without a vector is the identity, or if its index is negative, one
  /// that no output needs.
  Value assemble(function_ref<Lane(int64_t)> getLane);

  ImplicitLocOpBuilder &b;
  const TapLoader &loader;
  const Folder *folder;
  int64_t lanes, stride, dilation;
  Fetch fetch;
  bool fetchesAreLoads;
  std::map<std::pair<int64_t, int64_t>, Value> runs;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_ROW_H
