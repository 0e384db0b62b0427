//===- HalfDivisions.h - Averages of f16 without a division -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_CPU_HALFDIVISIONS_H
#define POOLING_LIB_CODEGEN_CPU_HALFDIVISIONS_H

#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::pooling {

/// If `machine` has a fused multiply-add, makes one of each f32 division by a
/// small constant integer whose result is rounded to f16. No result changes.
void expandHalfDivisions(llvm::Function &function,
                         const llvm::TargetMachine &machine);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_CPU_HALFDIVISIONS_H
