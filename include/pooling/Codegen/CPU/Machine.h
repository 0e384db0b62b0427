//===- Machine.h - LLVM's back end for one CPU ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_CPU_MACHINE_H
#define POOLING_CODEGEN_CPU_MACHINE_H

#include "pooling/Codegen/Target/CpuModels.h"

#include "mlir/Support/LLVM.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::pooling {

/// Optimises LLVM IR and turns it into position-independent machine code.
class Machine {
public:
  static llvm::Expected<Machine> create(const MachineOptions &options);
  Machine(Machine &&) noexcept;
  ~Machine();

  std::string getTriple() const;

  /// Fails if this process could not execute the code.
  llvm::Error checkRunsOnHost() const;

  /// Makes `optimize` add calls to AddressSanitizer's runtime.
  void enableAddressChecks() { checksAddresses = true; }

  /// Sets the target of `module` and optimises it. Schedules have already
  /// unrolled and vectorised what deserves it, so this is leaner than -O2.
  void optimize(llvm::Module &module) const;

  /// Returns the object file or the assembly of an optimised `module`.
  llvm::Expected<std::string> emit(llvm::Module &module,
                                   llvm::CodeGenFileType type) const;

private:
  explicit Machine(std::unique_ptr<llvm::TargetMachine> machine);

  std::unique_ptr<llvm::TargetMachine> machine;
  bool checksAddresses = false;
};

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_CPU_MACHINE_H
