//===- ModuleTable.h - The signatures of a module's functions ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_MODULETABLE_H
#define POOLING_LIB_COMPILER_MODULETABLE_H

#include "pooling-c/Runtime.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Allocator.h"

#include <string>

namespace mlir::pooling {

/// Describes the public functions of `module` as the table of its code would,
/// but without entry points. The result points into `storage`.
FailureOr<PoolingModule> describeModule(ModuleOp module,
                                        llvm::BumpPtrAllocator &storage);

/// Returns a C header that declares `table` under the name `symbol`.
std::string printHeader(const PoolingModule &table, StringRef symbol);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_MODULETABLE_H
