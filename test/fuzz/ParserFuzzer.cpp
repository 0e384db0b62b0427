//===- ParserFuzzer.cpp - Fuzzes the ops, from their text to linalg -------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Text is refused with a diagnostic, or gives a module whose pooling ops
// survive printing and bytecode, and that each pass refuses with a diagnostic
// or leaves valid.
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Dialect/Transforms/Passes.h"
#include "pooling/Input/Input.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/DebugStringHelper.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {
class Checker {
public:
  Checker() {
    context.loadDialect<func::FuncDialect, linalg::LinalgDialect,
                        PoolingCodegenDialect, PoolingDialect>();
    context.printOpOnDiagnostic(false);
    context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
        errors += diagnostic.str() + "\n";
    });
  }

  void check(llvm::MemoryBufferRef source);

private:
  void require(bool holds, const Twine &fault) const {
    if (!holds)
      llvm::reportFatalInternalError(fault + "\n" + errors);
  }

  OwningOpRef<ModuleOp> parse(const std::string &source) {
    return parseSourceString<ModuleOp>(source, &context);
  }

  void checkCopies(ModuleOp module);
  LogicalResult run(std::unique_ptr<Pass> pass, ModuleOp module);

  MLIRContext context{MLIRContext::Threading::DISABLED};
  std::string errors;
};
} // namespace

/// Returns a module with just the pooling ops and schedules of `module`. Some
/// of upstream's ops do not survive printing, such as a constant in f80.
static OwningOpRef<ModuleOp> copyOwnOps(ModuleOp module) {
  ImplicitLocOpBuilder b(module.getLoc(), module.getContext());
  OwningOpRef<ModuleOp> copy = ModuleOp::create(b.getLoc());
  b.setInsertionPointToEnd(copy->getBody());
  SmallVector<Attribute> schedules;
  module.walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getDiscardableAttrs())
      if (isa<ScheduleAttr>(attribute.getValue()))
        schedules.push_back(attribute.getValue());
    if (!isa_and_present<PoolingDialect>(op->getDialect()))
      return;
    auto operands = UnrealizedConversionCastOp::create(b, op->getOperandTypes(),
                                                       ValueRange());
    Operation *own = b.clone(*op);
    own->setOperands(operands.getResults());
    own->setDiscardableAttrs(b.getDictionaryAttr({}));
  });
  (*copy)->setDiscardableAttr("fuzzer.schedules", b.getArrayAttr(schedules));
  return copy;
}

/// Compares generic forms, in which no custom printer can hide an attribute.
void Checker::checkCopies(ModuleOp module) {
  auto printGeneric = [](ModuleOp op) {
    return debugString(OpWithFlags(op, OpPrintingFlags().printGenericOpForm()));
  };
  std::string generic = printGeneric(module), bytecode;
  llvm::raw_string_ostream stream(bytecode);
  require(succeeded(writeBytecodeToFile(module, stream)), "no bytecode");
  for (const std::string &source : {debugString(module), generic, bytecode}) {
    OwningOpRef<ModuleOp> copy = parse(source);
    require(static_cast<bool>(copy), "cannot read back:\n" + source);
    std::string reread = printGeneric(*copy);
    require(reread == generic, generic + "\nwas read back as\n" + reread);
  }
}

LogicalResult Checker::run(std::unique_ptr<Pass> pass, ModuleOp module) {
  StringRef name = pass->getArgument();
  PassManager passes(&context);
  // It would make an invalid result look like a refusal.
  passes.enableVerifier(false);
  passes.addPass(std::move(pass));
  if (failed(passes.run(module))) {
    require(!errors.empty(), name + " failed in silence");
    return failure();
  }
  require(succeeded(verify(module)), name + " left invalid IR");
  return success();
}

void Checker::check(llvm::MemoryBufferRef source) {
  errors.clear();
  auto text = llvm::expectedToOptional(admitSource(source));
  if (!text)
    return;
  OwningOpRef<ModuleOp> module = parse((*text)->getBuffer().str());
  if (!module || failed(checkVerifierGaps(*module)))
    return require(!errors.empty(), "the parser failed in silence");
  checkCopies(*copyOwnOps(*module));

  // Other stacks convert the ops without preparing them.
  OwningOpRef<ModuleOp> unprepared = module->clone();
  (void)run(createConvertPoolingToLinalgPass(), *unprepared);
  errors.clear();
  if (succeeded(run(createInferShapesPass(), *module)) &&
      succeeded(run(createCanonicalizerPass(), *module))) {
    checkCopies(*copyOwnOps(*module));
    (void)run(createConvertPoolingToLinalgPass(), *module);
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef text(reinterpret_cast<const char *>(data), size);
  // Only another process reads bytecode that we did not write.
  llvm::MemoryBufferRef buffer(text, "input");
  if (!text.contains("pooling") || isBytecode(buffer))
    return -1;
  // A context is slow to make, but never frees an attribute or a type.
  static std::optional<Checker> checker;
  static unsigned numInputs = 0;
  if (numInputs++ % 4096 == 0)
    checker.emplace();
  checker->check(buffer);
  return 0;
}
