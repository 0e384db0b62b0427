//===- Help.h - What a tool's --help shows ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_COMMON_HELP_H
#define POOLING_TOOLS_COMMON_HELP_H

#include "llvm/Support/CommandLine.h"

namespace mlir::pooling {

/// The options that `--help` shows.
inline llvm::cl::OptionCategory &getToolOptions() {
  static llvm::cl::OptionCategory category("Options");
  return category;
}

/// Hides the hundreds of options that libLLVM registers as it loads, and ends
/// the help with `examples`. MLIR's options are registered later, and stay.
inline void prepareHelp(llvm::StringRef examples) {
  llvm::cl::HideUnrelatedOptions(getToolOptions());
  static llvm::cl::extrahelp heading("\nEXAMPLES:\n"), body(examples);
}

} // namespace mlir::pooling

#endif // POOLING_TOOLS_COMMON_HELP_H
