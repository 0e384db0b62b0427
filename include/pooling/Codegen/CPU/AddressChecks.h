//===- AddressChecks.h - AddressSanitizer in generated code -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_CPU_ADDRESSCHECKS_H
#define POOLING_CODEGEN_CPU_ADDRESSCHECKS_H

#include "llvm/IR/PassManager.h"

namespace mlir::pooling {

/// Whoever loads checked code calls these, where it defines them, before its
/// first use and after its last. They guard the ends of its constant tables.
inline constexpr llvm::StringLiteral kStartChecksSymbol = "asan.module_ctor";
inline constexpr llvm::StringLiteral kStopChecksSymbol = "asan.module_dtor";

/// Whether this process has AddressSanitizer's runtime.
bool hasAddressSanitizer();

/// Makes each access of optimised code consult that runtime.
struct AddressChecksPass : llvm::PassInfoMixin<AddressChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
};

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_CPU_ADDRESSCHECKS_H
