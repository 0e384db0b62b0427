//===- PartialReducer.h - Apply a pool's combiner ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_PARTIALREDUCER_H
#define POOLING_LIB_CODEGEN_VECTORIZE_PARTIALREDUCER_H

#include "TileContext.h"

namespace mlir::pooling {

/// Combines partial results, as scalars or vectors, in any order. A null value
/// stands for the identity, so that skipped padding costs nothing.
class PartialReducer {
public:
  /// The pool must have a combiner.
  explicit PartialReducer(const TileContext &context);

  bool isIdempotent() const { return combiner.isIdempotent; }
  Value combine(Value lhs, Value rhs) const;
  /// Returns `partial`, or the identity in its place.
  Value materialize(Value partial, int64_t lanes) const;
  /// Reduces the lanes of `partial` into a scalar.
  Value combineLanes(Value partial) const;

  /// Whether the order of the terms decides the rounding error.
  bool isInexact() const { return isa<arith::AddFOp>(combiner.op); }
  /// The most unrolled terms that are combined one after the other. Longer runs
  /// are cut into such chains, which are combined pairwise.
  int64_t getChainLength() const { return chainLength; }

  /// Converts between the accumulator's type and that of partial results.
  Value toPartial(Value term) const;
  Value fromPartial(Value partial) const;

private:
  bool isMaximum() const { return isa<arith::MaximumFOp>(combiner.op); }
  Value getKeyRotation(Type type) const;

  ImplicitLocOpBuilder &b;
  const Combiner &combiner;
  Type accumulatorType, partialType;
  bool defersNaN;
  int64_t chainLength = INT64_MAX;
};

/// Combines terms as they come, in chains of the reducer's length.
class RunningReduction {
public:
  explicit RunningReduction(const PartialReducer &reducer) : reducer(reducer) {}

  /// A null term is skipped.
  void add(Value term);
  Value get() const;

private:
  const PartialReducer &reducer;
  Value chain;
  int64_t numTerms = 0;
  /// Entry `i` holds 2^i finished chains, or is null.
  SmallVector<Value> levels;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_PARTIALREDUCER_H
