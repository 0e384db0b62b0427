//===- Driver.cpp - What pooling-run and pooling-compile share ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"

#include "pooling/Input/Input.h"

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/ManagedStatic.h"

using namespace llvm;
using namespace mlir::pooling;

namespace {
struct Flags {
  cl::opt<std::string> sourcePath{cl::Positional, cl::Required,
                                  cl::desc("FILE"), cl::cat(getToolOptions())};
  cl::opt<std::string> target{"target", cl::init("cpu"), cl::value_desc("name"),
                              cl::cat(getToolOptions())};
  cl::opt<std::string> cpu{
      "cpu", cl::desc("The CPU, such as x86-64-v3 (default: this one)"),
      cl::value_desc("name"), cl::cat(getToolOptions())};
  cl::opt<std::string> features{
      "features", cl::desc("Changes to the CPU's features, such as -avx512f"),
      cl::value_desc("list"), cl::cat(getToolOptions())};
};
} // namespace

static ManagedStatic<Flags> flags;

int mlir::pooling::runTool(int argc, char **argv, const ToolHelp &help,
                           function_ref<Error()> run) {
  InitLLVM init(argc, argv);
  flags->target.setDescription(help.targets);
  prepareHelp(help.examples);
  cl::SetVersionPrinter(
      [](raw_ostream &stream) { stream << "pooling " POOLING_VERSION "\n"; });
  cl::ParseCommandLineOptions(argc, argv, help.overview);
  return reportOutcome(run(), argv[0]);
}

CompileOptions mlir::pooling::getCompileOptions() {
  CompileOptions options;
  options.target = flags->target;
  options.machine.cpu = flags->cpu;
  options.machine.features = flags->features;
  return options;
}

Expected<Compilation>
mlir::pooling::parseSource(const CompileOptions &options) {
  Expected<std::unique_ptr<MemoryBuffer>> text = readFile(flags->sourcePath);
  if (!text)
    return text.takeError();
  return Compilation::parse(**text, options);
}
