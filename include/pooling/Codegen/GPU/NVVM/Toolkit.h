//===- Toolkit.h - The CUDA toolkit's tools and libdevice -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_NVVM_TOOLKIT_H
#define POOLING_CODEGEN_GPU_NVVM_TOOLKIT_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace mlir::pooling {

/// PTX that is to run on the chip `sm_<chip>`.
struct ChipCode {
  unsigned chip;
  std::string ptx;
};

class Toolkit {
public:
  /// Returns the toolkit that the environment names, or else the one on the
  /// `PATH`, if it is complete.
  static std::optional<Toolkit> find();

  /// Returns whether `ptxas` is new enough for all of `chips`.
  bool canAssemble(ArrayRef<unsigned> chips) const;

  /// Returns whether a driver for `driverVersion`, as 12040 for CUDA 12.4, can
  /// load this toolkit's machine code.
  bool suitsDriver(int driverVersion) const;

  std::string getLibdevicePath() const;

  /// Assembles each of `codes` into a fatbin, which also holds the PTX of the
  /// last one.
  llvm::Expected<std::string> createFatbin(ArrayRef<ChipCode> codes) const;

private:
  explicit Toolkit(StringRef root) : root(root) {}

  std::string getToolPath(StringRef name) const;
  /// Returns 12040 for CUDA 12.4, and 0 if `ptxas` does not say.
  int queryVersion() const;

  std::string root;
};

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_NVVM_TOOLKIT_H
