//===- LoadedModule.cpp - An object file linked into this process ---------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "LoadedModule.h"

#include "pooling/Codegen/CPU/AddressChecks.h"

#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

using namespace llvm;
using namespace mlir::pooling;

static void callIfDefined(orc::LLJIT &jit, StringRef symbol) {
  if (auto function = expectedToOptional(jit.lookup(symbol)))
    function->toPtr<void()>()();
}

LoadedModule::LoadedModule(std::unique_ptr<orc::LLJIT> jit,
                           const PoolingModule &table)
    : jit(std::move(jit)), table(table) {
  if (hasAddressSanitizer())
    callIfDefined(*this->jit, kStartChecksSymbol);
}

LoadedModule::LoadedModule(LoadedModule &&) noexcept = default;

LoadedModule::~LoadedModule() {
  if (jit && hasAddressSanitizer())
    callIfDefined(*jit, kStopChecksSymbol);
}

Expected<LoadedModule> LoadedModule::load(StringRef object, StringRef symbol) {
  // Generated code has no initialisers, so it needs no platform to run them.
  Expected<std::unique_ptr<orc::LLJIT>> jit =
      orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create();
  if (!jit)
    return jit.takeError();

  // These hold `pow` and the conversions of f16. A host such as Python may have
  // loaded them without making their symbols global.
  for (const char *library : {"libm.so.6", "libgcc_s.so.1"})
    if (auto generator = expectedToOptional(
            orc::DynamicLibrarySearchGenerator::Load(library, '\0')))
      (*jit)->getMainJITDylib().addGenerator(std::move(*generator));

  // The cause of a failed lookup is reported apart from the failure.
  auto causes = std::make_shared<std::string>();
  (*jit)->getExecutionSession().setErrorReporter(
      [causes](Error error) { *causes += toString(std::move(error)) + "\n"; });

  if (Error error =
          (*jit)->addObjectFile(MemoryBuffer::getMemBufferCopy(object)))
    return error;
  Expected<orc::ExecutorAddr> table = (*jit)->lookup(symbol);
  if (!table)
    return createStringError(*causes + toString(table.takeError()));
  return LoadedModule(std::move(*jit), *table->toPtr<const PoolingModule *>());
}
