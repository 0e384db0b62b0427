//===- pooling-opt.cpp - mlir-opt with pooling ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Output.h"

#include "pooling/Input/Input.h"
#include "pooling/Pipelines/Registration.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace mlir::pooling;

static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSource(StringRef path, const DialectRegistry &registry,
           const MlirOptMainConfig &config) {
  if (config.shouldShowDialects() || config.shouldListPasses())
    return llvm::MemoryBuffer::getMemBuffer("");
  auto source = readFile(path);
  if (!source)
    return source;
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
  return admitSource(**source, context);
}

// Upstream's own main would trust the input, and remove an existing output file
// on an error.
int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllPasses();
  registerDialects(registry);
  registerPasses();
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "Pooling optimizer driver\n", registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();

  auto source = readSource(inputPath, registry, config);
  if (!source)
    return reportOutcome(source.takeError(), argv[0]);
  if (outputPath == "-")
    return asMainReturnCode(
        MlirOptMain(llvm::outs(), std::move(*source), registry, config));
  OutputFile output = {outputPath, ""};
  llvm::raw_string_ostream stream(output.contents);
  if (failed(MlirOptMain(stream, std::move(*source), registry, config)))
    return EXIT_FAILURE;
  return reportOutcome(writeFiles(output), argv[0]);
}
