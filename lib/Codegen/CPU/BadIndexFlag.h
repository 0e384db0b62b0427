//===- BadIndexFlag.h - The flag for bad indices on a CPU -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_CPU_BADINDEXFLAG_H
#define POOLING_LIB_CODEGEN_CPU_BADINDEXFLAG_H

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pooling {

/// Makes the loops in `scope` note a bad index in a local variable, and set the
/// kernel's flag once they end. LLVM vectorises that, but no conditional store.
void deferBadIndexFlag(scf::ExecuteRegionOp scope);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_CPU_BADINDEXFLAG_H
