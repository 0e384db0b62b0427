//===- Permutes.h - Shuffles by a vector of indices -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_CPU_PERMUTES_H
#define POOLING_LIB_CODEGEN_CPU_PERMUTES_H

#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::pooling {

/// Replaces each vector that is built from the elements of one vector, at the
/// indices in another, by an instruction of `machine` if that has one.
void selectPermutes(llvm::Function &function,
                    const llvm::TargetMachine &machine);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_CPU_PERMUTES_H
