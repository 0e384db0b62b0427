//===- DryRun.h - Control flow on sizes alone -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The shape function must know, before a call, how large the tensors in a loop
// get and whether their sizes fit. So a loop gets a twin that touches no
// buffer: it takes the same steps, and only computes sizes.
//
// Where the steps depend on data, the twin goes through each region once, and
// checks that the sizes of the tensors passed on are the same either way. If
// there are no sizes to learn there, it stays out and leaves the assertions to
// guards, so that a region that does not run refuses nothing.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_STANDALONE_DRYRUN_H
#define POOLING_LIB_CODEGEN_STANDALONE_DRYRUN_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::pooling {

/// Finds the values of a function that do not follow from its inputs' sizes.
class DataDependence {
public:
  /// `carriedSizes` are the values in which control flow passes on the sizes of
  /// buffers. Data that decides the steps does not count against them.
  DataDependence(func::FuncOp function, const DenseSet<Value> &carriedSizes);

  bool onData(Value value) const { return values.contains(value); }
  /// Whether data decides which regions of `op` run, or how often.
  bool steersByData(Operation *op) const { return steered.contains(op); }
  /// Returns `results` and all that they follow from, short of any data.
  DenseSet<Value> getKnownSources(ArrayRef<Value> results) const;

private:
  void propagate(OpOperand &use);

  const DenseSet<Value> &carriedSizes;
  SetVector<Value> values;
  DenseSet<Operation *> steered;
};

/// Builds the twin of the top-level control flow `op` before it. The twin takes
/// over the assertions on sizes, gives the results that are sizes, and sets the
/// size of each of `slots`, a `memref.alloc` of bytes, to hold all its views.
LogicalResult buildDryRun(Operation *op, ArrayRef<Value> slots,
                          const DataDependence &dependence);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_STANDALONE_DRYRUN_H
