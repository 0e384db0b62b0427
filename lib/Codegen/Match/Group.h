//===- Group.h - Pools that are computed box by box -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_MATCH_GROUP_H
#define POOLING_LIB_CODEGEN_MATCH_GROUP_H

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// Maps a range [begin, end) along one dimension to the range
/// [begin * stride - before, end * stride + after).
struct Reach {
  int64_t stride = 1, before = 0, after = 0;

  bool hasHalo() const { return before != 0 || after != 0; }
};

/// A pool in a group, or an elementwise op that would become one there.
struct Member {
  /// What a range of the member's outputs reads of one tensor. A dimension that
  /// may be read anywhere has no reach.
  struct Read {
    Value tensor;
    SmallVector<std::optional<Reach>> reach;
  };

  /// These fail for what can be in no group.
  static std::optional<Member> get(const Pool &pool);
  static std::optional<Member> get(linalg::GenericOp elementwise);

  /// The reduction, or the elementwise op.
  linalg::GenericOp getMainOp() const { return pool ? pool->reduction : last; }
  ResultRange getResults() const { return last->getResults(); }

  std::optional<Pool> pool;
  linalg::GenericOp last;
  /// All ops that read a tensor for it: its linalg ops and its pad.
  SmallVector<Operation *> ops;
  SmallVector<Read, 2> reads;
  /// The shape of its results.
  SmallVector<int64_t> shape;
  /// The strides of its windows, where it can compute any range of outputs.
  SmallVector<std::optional<int64_t>> strides;
  unsigned innermost = 0;
};

/// Whether the results of `pool` have the dimensions of its source, and no
/// others.
bool keepsDims(const Pool &pool);

/// Matches the pools of `reductions`, which are in order. Of several that could
/// have an op in their epilogue, the last one gets it. Those that can be in no
/// group are left out.
SmallVector<Member, 0> matchMembers(ArrayRef<linalg::GenericOp> reductions);

/// Members of one rank in one block, and what they need of each other.
struct Group {
  explicit Group(SmallVector<Member, 0> members);

  unsigned getRank() const { return members.front().shape.size(); }
  /// Whether an op that is no part of a member needs `tensor`.
  bool isReadOutside(Value tensor) const;
  bool contains(Operation *op) const;

  /// Each comes after those that it reads.
  SmallVector<Member, 0> members;
  /// The member that gives each result, and the last one that reads it.
  DenseMap<Value, unsigned> producers, lastReaders;
  /// Whether boxes may be smaller than the tensors, along each dimension.
  SmallVector<bool> canCut;
  /// Along those dimensions, what a box needs of each member's outputs.
  SmallVector<SmallVector<Reach>> parts;

private:
  bool findParts(unsigned dim);

  DenseSet<Operation *> ops;
  /// Those of `ops` whose results other pools may read too: pads and prologues.
  DenseSet<Operation *> shareable;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_MATCH_GROUP_H
