//===- DataDependence.h - Values that depend on data ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_STANDALONE_DATADEPENDENCE_H
#define POOLING_LIB_CODEGEN_STANDALONE_DATADEPENDENCE_H

#include "mlir/Analysis/DataFlowFramework.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::pooling {

/// Finds the values of a function that depend on data, which is anything but
/// the sizes of its arguments. The shape function can compute all the others.
///
/// A loop or branch whose bounds or condition depend on data makes all that it
/// forwards depend on data too, except for `assumedInvariant`. The caller has
/// to check at run time that those are the same on every path.
class DataDependence {
public:
  DataDependence(func::FuncOp function,
                 const DenseSet<Value> &assumedInvariant);

  /// Values that were created after the analysis do not depend on data.
  bool isData(Value value) const;
  /// Whether data decides which regions of `op` run, or how often.
  bool isControlledByData(Operation *op) const;
  /// Returns the backward slice of `roots`, which stops at data.
  DenseSet<Value> getSliceWithoutData(ArrayRef<Value> roots) const;

private:
  DataFlowSolver solver;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_STANDALONE_DATADEPENDENCE_H
