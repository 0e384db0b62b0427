//===- CpuModels.h - LLVM's model of a CPU ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_TARGET_CPUMODELS_H
#define POOLING_CODEGEN_TARGET_CPUMODELS_H

#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace mlir::pooling {

/// Names a CPU. The default is the host's, with all that it supports.
struct MachineOptions {
  std::string triple;
  /// If empty: the host's, or with a `triple` that architecture's baseline.
  std::string cpu;
  /// Changes to what `cpu` supports, such as "+f16c,-avx512f".
  std::string features;
};

/// Returns LLVM's model of that CPU, or says which of the names is wrong.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(const MachineOptions &options);

/// Overrides the tuning of CPUs that would split AVX-512's vectors in two.
void useWidestVectors(llvm::Function &function);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_TARGET_CPUMODELS_H
