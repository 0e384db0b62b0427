//===- AddressChecks.cpp - AddressSanitizer in generated code -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/CPU/AddressChecks.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"

#include <dlfcn.h>

using namespace llvm;
using mlir::pooling::AddressChecksPass;

bool mlir::pooling::hasAddressSanitizer() {
  return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr;
}

PreservedAnalyses
AddressChecksPass::run(Module &module, llvm::ModuleAnalysisManager &analyses) {
  for (Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttr(llvm::Attribute::SanitizeAddress);

  // LLVM leaves a table unguarded if it is aligned beyond a red zone's size.
  StringMap<Align> alignments;
  for (GlobalVariable &table : module.globals()) {
    if (table.hasName() && table.getAlign()) {
      alignments[table.getName()] = *table.getAlign();
      table.setAlignment(MaybeAlign());
    }
  }

  AddressSanitizerOptions options;
  options.UseAfterReturn = AsanDetectStackUseAfterReturnMode::Never;
  // A call checks each byte of a wide vector, and inline code only its ends.
  options.InstrumentationWithCallsThreshold = 0;
  AddressSanitizerPass(options, /*UseGlobalGC=*/false,
                       /*UseOdrIndicator=*/false)
      .run(module, analyses);

  for (const auto &[name, alignment] : alignments) {
    GlobalVariable *table = module.getNamedGlobal(name);
    table->setAlignment(std::max(alignment, table->getAlign().valueOrOne()));
  }
  for (StringRef name : {kStartChecksSymbol, kStopChecksSymbol})
    if (Function *function = module.getFunction(name))
      function->setLinkage(Function::ExternalLinkage);
  return PreservedAnalyses::none();
}
