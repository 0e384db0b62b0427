//===- Compilation.cpp - One source on its way to code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Compiler/Compilation.h"

#include "CacheEntry.h"
#include "ModuleTable.h"
#include "ReferenceExecutable.h"
#include "Source.h"
#include "Targets.h"
#include "Tuner.h"

#include "pooling/Codegen/CPU/AddressChecks.h"
#include "pooling/Codegen/CPU/Passes.h"
#include "pooling/Compiler/Status.h"
#include "pooling/Support/FatalErrors.h"
#include "pooling/Support/Interrupts.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

constexpr int32_t kMaxThreads = 1024;

static Error withStatus(PoolingStatus status, Error error) {
  return makeError(status, llvm::toString(std::move(error)));
}

static bool isCIdentifier(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// The passes that lay out buffers ask MLIR for the size of an element, which
/// is a fatal error for these.
static LogicalResult checkElementSizes(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    for (Type type : op->getResultTypes()) {
      Type element = getElementTypeOrSelf(type);
      auto vector = dyn_cast<VectorType>(element);
      if (isa<BaseMemRefType>(element) || (vector && vector.isScalable()))
        return op->emitError("the elements of ")
               << type << " have no fixed size";
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// Reads a list such as `8x3x64x64,8x3x2`. A tensor of rank 0 has no sizes.
static Error parseShapes(StringRef text, TuningOptions &tuning) {
  tuning.shapes.clear();
  if (text.empty())
    return Error::success();
  for (StringRef shape : llvm::split(text, ',')) {
    SmallVector<int64_t> &sizes = tuning.shapes.emplace_back();
    if (shape.empty())
      continue;
    for (StringRef size : llvm::split(shape, 'x'))
      if (size.getAsInteger(10, sizes.emplace_back()) || sizes.back() < 0)
        return makeArgumentError(
            "expected shapes to tune on such as 8x3x64x64, but got '" + shape +
            "'");
  }
  return Error::success();
}

Error CompileOptions::set(StringRef name, StringRef value) {
  if (name == "tune")
    return parseShapes(value, tuning ? *tuning : tuning.emplace());
  if (name == "tune-threads") {
    int32_t &threads = (tuning ? *tuning : tuning.emplace()).threads;
    if (value.getAsInteger(10, threads) || threads < 0 || threads > kMaxThreads)
      return makeArgumentError("expected up to " + Twine(kMaxThreads) +
                               " threads to tune on, but got '" + value + "'");
    return Error::success();
  }
  if (name == "chips") {
    cuda.chips = llvm::to_vector_of<std::string>(llvm::split(value, ','));
    return Error::success();
  }
  if (name == "device") {
    if (value.getAsInteger(/*Radix=*/10, device.emplace()))
      return makeArgumentError("the device must be a number, but is '" + value +
                               "'");
    return Error::success();
  }
  std::string *option = llvm::StringSwitch<std::string *>(name)
                            .Case("target", &target)
                            .Case("cpu", &machine.cpu)
                            .Case("features", &machine.features)
                            .Case("cache", &cacheFolder)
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
  if (options.device && target->name != "opencl")
    return makeArgumentError("only the target 'opencl' takes a device, not '" +
                             target->name + "'");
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
  if (failed(source->parse(text)) ||
      failed(checkElementSizes(source->getModule())))
    return source->takeError(POOLING_COMPILE_ERROR);
  if (source->getModule()->hasAttr(kHasTasksAttrName) && target->name != "cpu")
    return makeError(POOLING_COMPILE_ERROR,
                     "the source was lowered for a CPU, not for the target '" +
                         target->name + "'");
  return Compilation(std::move(source), *target, std::move(*machine), options);
}

ModuleOp Compilation::getModule() const { return source->getModule(); }

std::string Compilation::takeRemarks() { return source->takeRemarks(); }

/// Runs the passes that `build` adds on `module`, which is `source`'s or a
/// copy.
static Error runPasses(Source &source, ModuleOp module,
                       function_ref<void(OpPassManager &)> build) {
  auto pm = PassManager::on<ModuleOp>(module.getContext());
  pm.addInstrumentation(createInterruptInstrumentation());
  build(pm);
  if (failed(pm.run(module)))
    return source.takeError(POOLING_COMPILE_ERROR);
  return Error::success();
}

Error Compilation::lowerTo(Stage last) {
  if (target.isInterpreted())
    return makeArgumentError("the target '" + target.name +
                             "' is interpreted, and has no code to emit");
  if (last < stage)
    return makeArgumentError("the source is already past the stage '" +
                             getStageName(last) + "'");
  if (Error error = runPasses(*source, getModule(), [&](OpPassManager &pm) {
        target.buildPipeline(pm, options, {stage, last});
      }))
    return error;
  stage = last;
  return Error::success();
}

namespace {
struct LLVMModule {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
};
} // namespace

/// Owns `ir`, so that a fatal error leaks it. The abandoned passes still watch
/// its values, and could not be told of their deletion.
static Expected<std::string> runBackEnd(std::unique_ptr<LLVMModule> ir,
                                        const Machine &machine,
                                        Artefact artefact) {
  makeErrorsCatchable(ir->context);
  machine.optimize(*ir->module);
  if (artefact == Artefact::LLVMIR) {
    std::string text;
    llvm::raw_string_ostream(text) << *ir->module;
    return text;
  }
  return machine.emit(*ir->module, artefact == Artefact::Object
                                       ? llvm::CodeGenFileType::ObjectFile
                                       : llvm::CodeGenFileType::AssemblyFile);
}

Expected<std::string> Compilation::emit(Artefact artefact) {
  if (Error error = lowerTo(Stage::LLVM))
    return error;
  return translate(getModule(), artefact);
}

Expected<std::string> Compilation::translate(ModuleOp module,
                                             Artefact artefact) {
  auto ir = std::make_unique<LLVMModule>();
  ir->context.setDiscardValueNames(true);
  ir->module = translateModuleToLLVMIR(module, ir->context, options.symbol);
  if (!ir->module)
    return source->takeError(POOLING_COMPILE_ERROR);
  if (!ir->module->getGlobalVariable(options.symbol))
    return makeError(POOLING_COMPILE_ERROR,
                     "the source has no module table called @" +
                         options.symbol);
  std::string code;
  if (Error error = catchFatalErrors([&] {
        return runBackEnd(std::move(ir), machine, artefact).moveInto(code);
      }))
    return withStatus(POOLING_COMPILE_ERROR, std::move(error));
  return code;
}

Expected<std::string> Compilation::emitImage(StringRef form) {
  Expected<const Target &> owner = findTargetOfImage(form);
  if (!owner)
    return owner.takeError();
  if (&*owner != &target)
    return makeArgumentError("only the target '" + owner->name +
                             "' has such code, not '" + target.name + "'");
  if (Error error = lowerTo(Stage::Outlined))
    return error;
  OwningOpRef<ModuleOp> module = getModule().clone();
  if (Error error = runPasses(*source, *module, [&](OpPassManager &pm) {
        target.buildImagePipeline(pm, options, form);
      }))
    return error;
  auto binaries = module->getOps<gpu::BinaryOp>();
  if (binaries.empty())
    return makeError(POOLING_COMPILE_ERROR, "the source needs no kernel");
  auto image = cast<gpu::ObjectAttr>((*binaries.begin()).getObjects()[0]);
  if (form == "fatbin" && image.getFormat() != gpu::CompilationTarget::Fatbin)
    return makeError(
        POOLING_COMPILE_ERROR,
        "a fatbin needs a CUDA toolkit that knows its chips; set CUDA_HOME");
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

Error Compilation::tune(Progress progress) {
  if (!target.hasRealTimes())
    return makeArgumentError("cannot tune for the target '" + target.name +
                             "', whose times say nothing of a real device");
  if (stage > Stage::Scheduled)
    return makeArgumentError("cannot tune a source that is past the stage '" +
                             getStageName(Stage::Scheduled) + "'");
  // The code that is emitted afterwards may be for more devices than these.
  CompileOptions own = options;
  Error unfit = machine.checkRunsOnHost();
  if (!unfit && target.prepareToLoad)
    unfit = target.prepareToLoad(own);
  if (unfit)
    return makeError(target.usesGPU() ? POOLING_DEVICE_ERROR
                                      : POOLING_INVALID_ARGUMENT,
                     "cannot tune code that does not run here: " +
                         toString(std::move(unfit)));

  DenseSet<Attribute> fixed = collectSchedules(getModule());
  if (Error error = lowerTo(Stage::Scheduled))
    return error;
  auto loadTrial =
      [&](ModuleOp trial) -> Expected<std::unique_ptr<Executable>> {
    if (Error error = runPasses(*source, trial, [&](OpPassManager &pm) {
          target.buildPipeline(pm, own, {Stage::Scheduled, Stage::LLVM});
        }))
      return error;
    Expected<std::string> object = translate(trial, Artefact::Object);
    if (!object)
      return object.takeError();
    Expected<LoadedModule> module = LoadedModule::load(*object, options.symbol);
    if (!module)
      return module.takeError();
    return target.createExecutable(std::move(*module), own);
  };
  return tuneSchedules(getModule(), fixed,
                       options.tuning.value_or(TuningOptions()), loadTrial,
                       [&](const std::string &line) {
                         if (progress)
                           progress(line);
                       });
}

Expected<std::unique_ptr<Executable>> Compilation::load(Progress progress) && {
  if (target.isInterpreted() && !options.tuning)
    return createReferenceExecutable(std::move(source));
  if (Error error = machine.checkRunsOnHost())
    return withStatus(POOLING_INVALID_ARGUMENT, std::move(error));
  if (hasAddressSanitizer())
    machine.enableAddressChecks();
  if (target.prepareToLoad)
    if (Error error = target.prepareToLoad(options))
      return error;
  std::optional<CacheEntry> entry = CacheEntry::locate(getModule(), options);
  std::optional<std::string> cached = entry ? entry->read() : std::nullopt;
  if (options.tuning && !cached)
    if (Error error = tune(progress))
      return error;
  Expected<std::string> object = cached ? *cached : emit(Artefact::Object);
  if (!object)
    return object.takeError();
  Expected<LoadedModule> module = LoadedModule::load(*object, options.symbol);
  if (!module)
    return withStatus(POOLING_COMPILE_ERROR, module.takeError());
  if (entry && !cached)
    entry->write(*object);
  return target.createExecutable(std::move(*module), options);
}
