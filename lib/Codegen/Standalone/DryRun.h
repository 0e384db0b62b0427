//===- DryRun.h - Control flow on sizes alone -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Before a call, the shape function must know how large the tensors in a loop
// get, and whether their sizes are valid. It learns both from a dry run: a copy
// of the loop that runs the same iterations, but computes only sizes.
//
// If data controls a loop or branch, its iterations are not known. The dry run
// then visits each region once, and checks that the forwarded sizes are equal
// on all paths. If such an op allocates nothing and yields no size, the dry run
// skips it. Its assertions become run-time guards, so that a region that does
// not run cannot make the call fail.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_STANDALONE_DRYRUN_H
#define POOLING_LIB_CODEGEN_STANDALONE_DRYRUN_H

#include "DataDependence.h"

namespace mlir::pooling {

/// Builds the dry run of the top-level loop or branch `op` before it. The dry
/// run takes over the assertions on sizes and the results that are sizes. Each
/// of `slots`, a `memref.alloc` of bytes, gets the size of its largest view.
LogicalResult buildDryRun(Operation *op, ArrayRef<Value> slots,
                          const DataDependence &dependence);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_STANDALONE_DRYRUN_H
