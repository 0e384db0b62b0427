//===- BodyVectorizer.h - Compute a generic's body on vectors ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_BODYVECTORIZER_H
#define POOLING_LIB_CODEGEN_TILING_BODYVECTORIZER_H

#include "Kernel.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pooling {

/// Computes, on demand, values of the body of a `linalg.generic` for `lanes`
/// consecutive iterations of one loop. What is the same in all lanes stays a
/// scalar. Copies share what has been computed so far.
class BodyVectorizer {
public:
  BodyVectorizer(const Kernel &kernel, linalg::GenericOp op,
                 ArrayRef<Index> loopIndices, int64_t lanes,
                 std::optional<unsigned> laneLoop)
      : loopIndices(loopIndices), kernel(kernel), b(kernel.b), op(op),
        lanes(lanes), laneLoop(lanes > 1 ? laneLoop : std::nullopt) {}

  void bind(Value inBody, Value computed) { values[inBody] = computed; }
  Value compute(Value inBody);
  /// Like `compute`, but with a value for each lane.
  Value computeLanes(Value inBody) {
    return broadcastToLanes(b, compute(inBody), lanes);
  }
  /// Returns `first`, `first + 1` and so on, one for each lane.
  Value countFrom(const Index &first) const;

  /// The iteration of the first lane. It may change while nothing that depends
  /// on it has been computed.
  SmallVector<Index> loopIndices;
  Mask mask;

private:
  /// A coordinate that is the same in all lanes, grows by one from lane to
  /// lane, or else is given for each lane.
  struct Coordinate {
    Index first;
    bool isConsecutive = false;
    Value perLane = nullptr;
  };

  Coordinate getLoopCoordinate(unsigned loop) const;
  Coordinate getCoordinate(Value inBody);
  Value read(Value tensor, ArrayRef<Coordinate> position);
  Value computeArgument(BlockArgument argument);
  void computeBranch(scf::IfOp branch);
  void computeElementwise(Operation *scalar);

  const Kernel &kernel;
  ImplicitLocOpBuilder &b;
  linalg::GenericOp op;
  int64_t lanes;
  std::optional<unsigned> laneLoop;
  DenseMap<Value, Value> values;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_BODYVECTORIZER_H
