//===- Kernel.h - A scheduled pool and its buffers --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_KERNEL_H
#define POOLING_LIB_CODEGEN_TILING_KERNEL_H

#include "Buffer.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

namespace mlir::pooling {

/// What every tile of one loop nest shares.
class Kernel {
public:
  /// Computes the dynamic sizes and allocates the results, at the insertion
  /// point of `b`.
  Kernel(ImplicitLocOpBuilder &b, const Pool &pool, ScheduleAttr schedule);

  /// Returns a kernel on the buffers of `whole` for a variant of its pool.
  Kernel(const Kernel &whole, const Pool &variant);
  /// Returns this kernel with loops over all taps, and no deferred NaNs.
  Kernel withLoops(int64_t lanes, LaneUse use) const;

  /// Returns the results as tensors, once the nest has been built.
  SmallVector<Value> buildResults() const;

  const Buffer &getInput(Value tensor) const;
  const Buffer &getSource() const {
    return stagedSource ? *stagedSource : *source;
  }
  bool isUnrolled(unsigned dim) const;

  /// The number of outputs after which the tables along `dim` repeat, if tiles
  /// can rely on that, or else 0.
  int64_t getPeriod(unsigned dim) const;
  /// The outputs along `dim` all of whose taps are valid.
  IndexRange getInterior(unsigned dim) const;
  /// The positions, valid or not, that `count` outputs from `first` on read.
  IndexRange getReach(unsigned dim, const Index &first, int64_t count) const;

  /// Returns the positions of `lanes` elements that follow each other along the
  /// row, from `offset` after `origin` on. Lanes past `count` repeat the last.
  SmallVector<Coordinate> spread(ArrayRef<Index> origin, int64_t offset,
                                 int64_t lanes,
                                 int64_t count = INT64_MAX) const;
  /// Returns the reduction's loop indices at an output, with all taps at 0.
  SmallVector<Coordinate> getLoops(ArrayRef<Coordinate> output) const;

  ImplicitLocOpBuilder &b;
  const Pool &pool;
  ScheduleAttr schedule;
  RowLayout row;
  /// Counts as unrolled, though a loop folds the middle of its windows.
  std::optional<unsigned> longDim;
  /// The pool's windows, with values for their dynamic sizes.
  SmallVector<WindowAxis, 0> windows;
  std::vector<Buffer> results;
  /// Scratch memory that stands in for the source, and that takes the partial
  /// folds of a first pass in place of the epilogue.
  std::optional<Buffer> stagedSource, stagedFolds;

private:
  void addInput(Value tensor);

  DenseMap<Value, Buffer> inputs;
  /// Has the sizes of the windows, in which whole dimensions are merged.
  std::optional<Buffer> source;
  SmallVector<Value> allocations;
};

/// The outputs of a tile along one dimension.
struct TileRange {
  Index origin;
  int64_t size = 1;
  /// The least and greatest origin that the code runs for, where known.
  int64_t firstOrigin = 0;
  std::optional<int64_t> lastOrigin = std::nullopt;
  /// Those origins differ by multiples of this.
  int64_t alignment = 1;
  /// Whether all taps of all outputs are known to be valid.
  bool isInterior = false;
  /// Whether some outputs may lie past the end.
  bool mayOverrun = false;

  static TileRange fixed(int64_t origin, int64_t size) {
    return {origin, size, origin, origin};
  }
  /// Tile `number` of those of `size` that cover all outputs of `window`.
  static TileRange numbered(const Index &number, int64_t size,
                            const WindowAxis &window);
};

/// A block of outputs computed together in registers.
struct Tile {
  SmallVector<TileRange> ranges;
  /// Outputs in a vector, along the row.
  int64_t lanes = 1;
  /// Whether the source has room for whole vectors past the ends of the row.
  bool mayReadPastRow = false;

  /// The dimensions in the order in which windows are folded.
  SmallVector<unsigned> getFoldOrder(unsigned rowDim) const;
};

/// Builds the nest of `kernel` for its schedule's processor.
void buildCpuNest(const Kernel &kernel);
void buildCudaNest(const Kernel &kernel);
void buildStagedNest(const Kernel &kernel);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_KERNEL_H
