//===- Restate.h - Pools in the forms of other front ends -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_FUSION_RESTATE_H
#define POOLING_LIB_CODEGEN_FUSION_RESTATE_H

#include "pooling/Codegen/Match/Pool.h"

#include "mlir/IR/IRMapping.h"

namespace mlir::pooling {

/// New ops that compute what a reduction does.
struct Restated {
  linalg::GenericOp reduction;
  /// What replaces each result. It may be null for one that is unused.
  SmallVector<Value> results;
};

/// These insert their ops at `b` and leave `op` as it is. Its body must be free
/// of side effects.

/// Gives tables of starts and lengths to a gather that masks the taps past the
/// end of each window.
FailureOr<Restated> restateMaskedWindows(ImplicitLocOpBuilder &b,
                                         linalg::GenericOp op);

/// Leaves a reduction over sliding windows with one input under them, whether
/// it had several or only read them with `tensor.extract`.
FailureOr<Restated> restateSlidingWindows(ImplicitLocOpBuilder &b,
                                          linalg::GenericOp op);

/// Gets the arguments of a new body, and a mapping that holds the loop indices
/// of the old one. Returns what to yield.
using BodyBuilder = function_ref<SmallVector<Value>(
    ImplicitLocOpBuilder &, ValueRange arguments, IRMapping &copies)>;

/// Creates a generic with the loops and the attributes of `op`.
linalg::GenericOp createLike(ImplicitLocOpBuilder &b, linalg::GenericOp op,
                             ValueRange inputs, ValueRange inits,
                             ArrayRef<AffineMap> maps, BodyBuilder buildBody);

/// Whether `loop` of `op` is known to run over all of dimension `dim` of
/// `tensor`, and no further.
bool spansDimension(linalg::GenericOp op, unsigned loop, Value tensor,
                    unsigned dim);

/// Whether the loops of `op` are `rank` parallel ones, followed by at most as
/// many reductions.
bool hasOutputLoopsFirst(linalg::GenericOp op, size_t rank);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_FUSION_RESTATE_H
