//===- Source.cpp - A parsed module and its diagnostics -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Source.h"

#include "pooling/Compiler/Status.h"
#include "pooling/Input/Input.h"
#include "pooling/Pipelines/Registration.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"

using namespace mlir;
using namespace mlir::pooling;

static const DialectRegistry &getRegistry() {
  static const DialectRegistry registry = [] {
    DialectRegistry all;
    registerUpstreamDialects(all);
    registerBuiltinDialectTranslation(all);
    registerGPUDialectTranslation(all);
    registerLLVMDialectTranslation(all);
    registerNVVMDialectTranslation(all);
    registerROCDLDialectTranslation(all);
    gpu::registerOffloadingLLVMTranslationInterfaceExternalModels(all);
    registerDialects(all);
    return all;
  }();
  return registry;
}

// A thread pool of MLIR's own would compete with the host's.
Source::Source() : context(getRegistry(), MLIRContext::Threading::DISABLED) {
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [this](Diagnostic &diagnostic) { record(diagnostic); });
}

LogicalResult Source::parse(llvm::MemoryBufferRef text) {
  name = text.getBufferIdentifier();
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> admitted =
      admitSource(text);
  if (!admitted) {
    errors = llvm::toString(admitted.takeError());
    return failure();
  }
  files.AddNewSourceBuffer(std::move(*admitted), SMLoc());
  module = parseSourceFile<ModuleOp>(files, &context);
  return module ? checkVerifierGaps(*module) : failure();
}

static llvm::SourceMgr::DiagKind getKind(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Note:
    return llvm::SourceMgr::DK_Note;
  case DiagnosticSeverity::Remark:
    return llvm::SourceMgr::DK_Remark;
  case DiagnosticSeverity::Warning:
    return llvm::SourceMgr::DK_Warning;
  case DiagnosticSeverity::Error:
    return llvm::SourceMgr::DK_Error;
  }
  llvm_unreachable("unknown severity");
}

// Upstream's SourceMgrDiagnosticHandler would open any file that a location in
// the source names, and quote it.
void Source::record(Diagnostic &diagnostic) {
  llvm::raw_string_ostream stream(
      diagnostic.getSeverity() == DiagnosticSeverity::Error ? errors : remarks);
  StringRef parsed =
      files.getMemoryBuffer(files.getMainFileID())->getBufferIdentifier();
  auto print = [&](const Diagnostic &part) {
    SMLoc position;
    auto loc = part.getLocation()->findInstanceOf<FileLineColLoc>();
    if (loc && loc.getFilename() == parsed && loc.getLine() > 0)
      position = files.FindLocForLineAndColumn(files.getMainFileID(),
                                               loc.getLine(), loc.getColumn());
    llvm::SourceMgr::DiagKind kind = getKind(part.getSeverity());
    llvm::SMDiagnostic message =
        position.isValid()
            ? files.GetMessage(position, kind, part.str())
            : llvm::SMDiagnostic(describeOrigin(name, part.getLocation()), kind,
                                 part.str());
    message.print(/*ProgName=*/nullptr, stream, /*ShowColors=*/false);
  };
  print(diagnostic);
  llvm::for_each(diagnostic.getNotes(), print);
}

llvm::Error Source::takeError(PoolingStatus status) {
  return makeError(status, StringRef(std::exchange(errors, {})).rtrim());
}
