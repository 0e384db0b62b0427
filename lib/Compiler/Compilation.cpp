//===- Compilation.cpp - One source on its way to code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Compiler/Compilation.h"

#include "ModuleTable.h"
#include "ReferenceExecutable.h"
#include "Source.h"
#include "Targets.h"

#include "pooling/Codegen/CPU/Passes.h"
#include "pooling/Compiler/Status.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

static Error withStatus(PoolingStatus status, Error error) {
  return makeError(status, llvm::toString(std::move(error)));
}

static bool isCIdentifier(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

Error CompileOptions::set(StringRef name, StringRef value) {
  if (name == "chips") {
    cuda.chips = llvm::to_vector_of<std::string>(llvm::split(value, ','));
    return Error::success();
  }
  std::string *option = llvm::StringSwitch<std::string *>(name)
                            .Case("target", &target)
                            .Case("cpu", &machine.cpu)
                            .Case("features", &machine.features)
                            .Default(nullptr);
  if (!option)
    return makeArgumentError("unknown option '" + name + "'");
  *option = value;
  return Error::success();
}

Compilation::Compilation(std::unique_ptr<Source> source, const Target &target,
                         Machine machine, CompileOptions options)
    : source(std::move(source)), target(target), machine(std::move(machine)),
      options(std::move(options)), stage(getStage(getModule())) {}
Compilation::Compilation(Compilation &&) noexcept = default;
Compilation::~Compilation() = default;

Expected<Compilation> Compilation::parse(llvm::MemoryBufferRef text,
                                         const CompileOptions &options) {
  Expected<const Target &> target = findTarget(options.target);
  if (!target)
    return target.takeError();
  if (!isCIdentifier(options.symbol))
    return makeArgumentError("the symbol '" + options.symbol +
                             "' is not a C identifier");
  // Code that only launches kernels should run beside any GPU.
  MachineOptions host = options.machine;
  if (target->usesGPU() && host.triple.empty())
    host.triple = llvm::sys::getProcessTriple();
  Expected<Machine> machine = Machine::create(host);
  if (!machine)
    return withStatus(POOLING_INVALID_ARGUMENT, machine.takeError());
  auto source = std::make_unique<Source>();
  if (failed(source->parse(text)))
    return source->takeError(POOLING_COMPILE_ERROR);
  if (source->getModule()->hasAttr(kHasTasksAttrName) && target->name != "cpu")
    return makeError(POOLING_COMPILE_ERROR,
                     "the source was lowered for a CPU, not for the target '" +
                         target->name + "'");
  return Compilation(std::move(source), *target, std::move(*machine), options);
}

ModuleOp Compilation::getModule() const { return source->getModule(); }

std::string Compilation::takeRemarks() { return source->takeRemarks(); }

Error Compilation::lowerTo(Stage last) {
  if (target.isInterpreted())
    return makeArgumentError("the target '" + target.name +
                             "' is interpreted, and has no code to emit");
  if (last < stage)
    return makeArgumentError("the source is already past the stage '" +
                             getStageName(last) + "'");
  auto pm = PassManager::on<ModuleOp>(getModule().getContext());
  target.buildPipeline(pm, options, machine, {stage, last});
  if (failed(pm.run(getModule())))
    return source->takeError(POOLING_COMPILE_ERROR);
  stage = last;
  return Error::success();
}

Expected<std::string> Compilation::emit(Artefact artefact) {
  if (Error error = lowerTo(Stage::LLVM))
    return error;
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  std::unique_ptr<llvm::Module> module =
      translateModuleToLLVMIR(getModule(), context, options.symbol);
  if (!module)
    return source->takeError(POOLING_COMPILE_ERROR);
  if (!module->getGlobalVariable(options.symbol))
    return makeError(POOLING_COMPILE_ERROR,
                     "the source has no module table called @" +
                         options.symbol);
  machine.optimize(*module);

  std::string text;
  if (artefact == Artefact::LLVMIR) {
    llvm::raw_string_ostream(text) << *module;
    return text;
  }
  auto type = artefact == Artefact::Object
                  ? llvm::CodeGenFileType::ObjectFile
                  : llvm::CodeGenFileType::AssemblyFile;
  if (Error error = machine.emit(*module, type).moveInto(text))
    return withStatus(POOLING_COMPILE_ERROR, std::move(error));
  return text;
}

Expected<std::string> Compilation::emitImage(ImageFormat format) {
  if (!target.usesGPU())
    return makeArgumentError("only the target 'cuda' has such code, not '" +
                             target.name + "'");
  if (Error error = lowerTo(Stage::Outlined))
    return error;
  CUDAOptions cuda = options.cuda;
  cuda.format = format;
  auto pm = PassManager::on<ModuleOp>(getModule().getContext());
  buildDevicePipeline(pm, cuda);
  OwningOpRef<ModuleOp> module = getModule().clone();
  if (failed(pm.run(*module)))
    return source->takeError(POOLING_COMPILE_ERROR);
  auto binaries = module->getOps<gpu::BinaryOp>();
  if (binaries.empty())
    return makeError(POOLING_COMPILE_ERROR, "the source needs no kernel");
  auto image = cast<gpu::ObjectAttr>((*binaries.begin()).getObjects()[0]);
  if (format == ImageFormat::Fatbin &&
      image.getFormat() != gpu::CompilationTarget::Fatbin)
    return makeError(POOLING_COMPILE_ERROR,
                     "a fatbin needs a CUDA toolkit; set CUDA_HOME");
  return image.getObject().str();
}

Expected<std::string> Compilation::emitHeader() {
  // Result types are final only after shape inference, and gone in LLVM.
  if (stage == Stage::LLVM)
    return makeArgumentError("a header needs a source from before the stage '" +
                             getStageName(Stage::LLVM) + "'");
  if (Error error = lowerTo(std::max(stage, Stage::Kernel)))
    return error;
  llvm::BumpPtrAllocator storage;
  FailureOr<PoolingModule> table = describeModule(getModule(), storage);
  if (failed(table))
    return source->takeError(POOLING_COMPILE_ERROR);
  return printHeader(*table, options.symbol);
}

Expected<std::unique_ptr<Executable>> Compilation::load() && {
  if (target.isInterpreted())
    return createReferenceExecutable(std::move(source));
  if (Error error = machine.checkRunsOnHost())
    return withStatus(POOLING_INVALID_ARGUMENT, std::move(error));
  if (target.prepareToLoad)
    if (Error error = target.prepareToLoad(options))
      return error;
  Expected<std::string> object = emit(Artefact::Object);
  if (!object)
    return object.takeError();
  Expected<LoadedModule> module = LoadedModule::load(*object, options.symbol);
  if (!module)
    return withStatus(POOLING_COMPILE_ERROR, module.takeError());
  return target.createExecutable(std::move(*module));
}
