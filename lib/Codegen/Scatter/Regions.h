//===- Regions.h - The part of an unpool that one thread owns ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The indices and the result are seen as arrays of [plane][position][channel].
// Positions run over the dimensions that the indices number, planes over those
// before them, and channels over those after them.
//
// A region is a range of the positions of one plane, with all their channels.
// If there are few planes, each is split into several regions. Any index may
// then name any region, so a first loop finds the least and the greatest
// position that each chunk of the indices names. A region skips the chunks
// before the first and after the last that may name it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_REGIONS_H
#define POOLING_LIB_CODEGEN_SCATTER_REGIONS_H

#include "Scatter.h"

namespace mlir::pooling {

/// Builds and folds unsigned arithmetic on `index` values, and loops over them.
class IndexBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Value constant(int64_t value);
  Value add(Value lhs, Value rhs);
  Value sub(Value lhs, Value rhs);
  Value mul(Value lhs, Value rhs);
  Value min(Value lhs, Value rhs);
  Value max(Value lhs, Value rhs);
  /// These take a divisor of 0, which an empty tensor has, for 1.
  Value div(Value lhs, Value rhs);
  Value ceilDiv(Value lhs, Value rhs);
  Value isLess(Value lhs, Value rhs);
  Value select(Value condition, Value ifTrue, Value ifFalse);
  Value product(ArrayRef<Value> factors);

  void loop(Value begin, Value end, function_ref<void(Value)> body);
  /// The same, but LLVM must not vectorise it.
  void scalarLoop(Value begin, Value end, function_ref<void(Value)> body);
  /// Returns `tensor` as a read-only buffer of one dimension.
  Value viewFlat(Value tensor);
  /// Returns `value` as `type`, which differs at most in signedness.
  Value reinterpret(Value value, Type type);
};

/// The positions [begin, begin + size) of one plane of the result.
struct OwnedRegion {
  Value begin, size;
  /// The offset of its first element in the result.
  Value offset;
  /// The positions of the indices that may name it, counted through all planes.
  Value firstSource, endSource;
};

class Regions {
public:
  /// Divides a result of `shape`, and builds the loop over chunks if needed.
  Regions(IndexBuilder &b, const UnpoolScatter &scatter, ArrayRef<Value> shape);

  /// Builds a parallel loop over tasks, each of which takes some regions.
  void forEach(function_ref<void(const OwnedRegion &)> body);

  /// Returns the position that the index at `offset` names. It is `positions`
  /// or more if the index is out of range.
  Value readPosition(Value offset);

  /// The sizes of a plane of the result.
  Value positions, channels;

private:
  /// Calls `body` for each number below `count`, `perTask` in each task.
  void buildTasks(Value count, Value perTask, function_ref<void(Value)> body);
  /// Returns how many items with this much `work` a task takes.
  Value getShare(Value work);
  void findReachOfChunks();
  /// Narrows the sources of `region` to the chunks that may name it.
  void skipChunks(OwnedRegion &region, Value plane);

  IndexBuilder &b;
  const UnpoolScatter &scatter;
  SmallVector<Value> shape;
  Value indices;
  /// `sources` is the number of positions in a plane of the indices.
  Value planes, sources;
  Value maxRegionSize, regionsPerPlane, regionsPerTask, chunksPerPlane,
      chunkSize;
  /// The least and the greatest position that each chunk names. Both are null
  /// if planes are known to be whole.
  Value leastNamed, greatestNamed;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_REGIONS_H
