//===- pooling-opt.cpp - mlir-opt with pooling ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Help.h"
#include "Output.h"
#include "Tools.h"

#include "pooling/Input/Input.h"
#include "pooling/Pipelines/Registration.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::pooling;

static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSource(StringRef path, const MlirOptMainConfig &config,
           bool hasPluginDialects) {
  if (config.shouldShowDialects() || config.shouldListPasses())
    return llvm::MemoryBuffer::getMemBuffer("");
  auto source = readFile(path);
  // The isolated reader of bytecode loads no plugins.
  if (!source || (hasPluginDialects && isBytecode(**source)))
    return source;
  return admitSource(**source, config.shouldAllowUnregisteredDialects());
}

/// `MlirOptMain` has no hook between its parser and its passes, so a source
/// that may hold one of the ops in question is parsed here first.
static LogicalResult checkVerifierGaps(llvm::MemoryBufferRef source,
                                       const DialectRegistry &registry) {
  StringRef text = source.getBuffer();
  if (!text.contains("tensor.pad") && !text.contains("_shape"))
    return success();
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  OwningOpRef<ModuleOp> module;
  {
    // `MlirOptMain` reports these errors, or expects them.
    ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
    module = parseSourceString<ModuleOp>(text, &context,
                                         source.getBufferIdentifier());
  }
  llvm::SourceMgr files;
  SourceMgrDiagnosticHandler handler(files, &context);
  return module ? pooling::checkVerifierGaps(*module) : success();
}

// Upstream's own main would trust the input, and remove an existing output file
// on an error.
int poolingOptMain(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  prepareHelp(R"(
  pooling-opt pool.mlir --convert-pooling-to-linalg
  pooling-opt pool.mlir --pooling-to-cpu --mlir-print-ir-after-all
)");
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerUpstreamPasses();
  registerDialects(registry);
  registerPasses();
  size_t numDialects = llvm::range_size(registry.getDialectNames());
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "Pooling optimizer driver\n", registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();

  auto source =
      readSource(inputPath, config,
                 llvm::range_size(registry.getDialectNames()) > numDialects);
  if (!source)
    return reportOutcome(source.takeError(), argv[0]);
  if (failed(checkVerifierGaps(**source, registry)))
    return EXIT_FAILURE;
  if (outputPath == "-")
    return asMainReturnCode(
        MlirOptMain(llvm::outs(), std::move(*source), registry, config));
  OutputFile output = {outputPath, ""};
  llvm::raw_string_ostream stream(output.contents);
  if (failed(MlirOptMain(stream, std::move(*source), registry, config)))
    return EXIT_FAILURE;
  return reportOutcome(writeFiles(output), argv[0]);
}
