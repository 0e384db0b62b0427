//===- Loops.h - Build loops and branches from indices ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_BUILDERS_LOOPS_H
#define POOLING_LIB_CODEGEN_BUILDERS_LOOPS_H

#include "Mask.h"

namespace mlir::pooling {

/// Whether affine loops, branches and accesses accept these map operands.
bool areAffineOperands(ValueRange operands);

using LoopBody =
    function_ref<SmallVector<Value>(const Index &, ArrayRef<Value>)>;

/// Loops from the greatest of `begins` to the least of `ends`, carrying
/// `inits`. The loop is an `affine.for` unless a bound was loaded or clamped,
/// and vanishes if it is known to run at most once.
SmallVector<Value> buildLoop(ImplicitLocOpBuilder &b, ArrayRef<Index> begins,
                             ArrayRef<Index> ends, int64_t step,
                             ArrayRef<Value> inits, LoopBody body);
void buildLoop(ImplicitLocOpBuilder &b, ArrayRef<Index> begins,
               ArrayRef<Index> ends, function_ref<void(const Index &)> body);

/// Builds an `affine.parallel` over [0, count) for each of `counts`, or an
/// `scf.parallel` if they change within a loop around the pool. Counts of 1 get
/// no dimension, unless the loop would have none.
Operation *buildParallel(ImplicitLocOpBuilder &b, ArrayRef<Index> counts,
                         function_ref<void(ArrayRef<Index>)> body);

/// Branches on whether all of `nonNegative` are so.
void buildIf(ImplicitLocOpBuilder &b, ArrayRef<Index> nonNegative,
             function_ref<void()> thenBody, function_ref<void()> elseBody = {});

/// Moves `b` to where code runs only if `condition` holds.
void enterIf(ImplicitLocOpBuilder &b, Value condition);

/// Returns the coordinates of the non-negative `number` in a row-major box of
/// `sizes`. They are meaningless if it lies outside.
SmallVector<Index> delinearize(ImplicitLocOpBuilder &b, Index number,
                               ArrayRef<Index> sizes);

/// Calls `body` with each combination of one of `choices[i]` for each i, in
/// row-major order.
void forEachCombination(ArrayRef<SmallVector<int64_t>> choices,
                        function_ref<void(ArrayRef<int64_t>)> body);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_BUILDERS_LOOPS_H
