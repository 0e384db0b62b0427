//===- GuardTables.h - Windows that a caller's integers place ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_GUARDTABLES_H
#define POOLING_LIB_CODEGEN_TILING_GUARDTABLES_H

#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// Where the tables of `pool` come from an argument's integers, empties each
/// window that leaves the source, and adds an op that reports it.
/// The pool must then be matched again.
void guardTables(const Pool &pool);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_GUARDTABLES_H
