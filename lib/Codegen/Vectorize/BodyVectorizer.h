//===- BodyVectorizer.h - Compute a generic's body on vectors ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_BODYVECTORIZER_H
#define POOLING_LIB_CODEGEN_VECTORIZE_BODYVECTORIZER_H

#include "TileContext.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pooling {

/// Computes, on demand, values of the body of a `linalg.generic` for `lanes` of
/// its iterations. What is the same in all lanes stays a scalar. Copies share
/// what has been computed so far.
class BodyVectorizer {
public:
  BodyVectorizer(const TileContext &context, linalg::GenericOp op,
                 ArrayRef<Coordinate> loops, int64_t lanes)
      : loops(loops), context(context), b(context.b), op(op), lanes(lanes) {}

  void bind(Value inBody, Value computed) { values[inBody] = computed; }
  void bind(Value inBody, const Coordinate &known) { indices[inBody] = known; }
  Value compute(Value inBody);
  /// Like `compute`, but with a value for each lane.
  Value computeLanes(Value inBody) {
    return broadcastToLanes(b, compute(inBody), lanes);
  }

  /// The iterations. One may change while nothing that depends on it has been
  /// computed.
  SmallVector<Coordinate> loops;
  Mask mask;
  /// If set, each read of a whole tensor also prefetches this many elements on.
  int64_t prefetchDistance = 0;

private:
  Value getSteps(const Coordinate &coordinate) const;
  Value materialize(const Coordinate &coordinate) const;
  Coordinate getCoordinate(Value inBody);
  Value read(Value tensor, ArrayRef<Coordinate> position);
  void prefetch(Value tensor, ArrayRef<Coordinate> position) const;
  Value readNear(Value tensor, const Index &first,
                 ArrayRef<Coordinate> position);
  Value computeArgument(BlockArgument argument);
  void computeBranch(scf::IfOp branch);
  void computeElementwise(Operation *scalar);

  const TileContext &context;
  ImplicitLocOpBuilder &b;
  linalg::GenericOp op;
  int64_t lanes;
  DenseMap<Value, Value> values;
  DenseMap<Value, Coordinate> indices;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_BODYVECTORIZER_H
