//===- Driver.h - What pooling-run and pooling-compile share ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_COMMON_DRIVER_H
#define POOLING_TOOLS_COMMON_DRIVER_H

#include "Output.h"

#include "pooling/Compiler/Compilation.h"

#include "llvm/Support/CommandLine.h"

namespace mlir::pooling {

/// The options that `--help` shows.
llvm::cl::OptionCategory &getToolOptions();

/// Parses the command line, calls `run`, and returns the exit code.
int runTool(int argc, char **argv, StringRef overview,
            function_ref<llvm::Error()> run);

/// Returns what `--target`, `--cpu` and `--features` say.
CompileOptions getCompileOptions();

/// Parses the file that the command line names.
llvm::Expected<Compilation> parseSource(const CompileOptions &options);

} // namespace mlir::pooling

#endif // POOLING_TOOLS_COMMON_DRIVER_H
