//===- AssembleCodeObjects.cpp - Machine code for AMD GPUs ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Binaries.h"
#include "pooling/Codegen/GPU/ROCDL/Chips.h"
#include "pooling/Codegen/GPU/ROCDL/Passes.h"
#include "pooling/Runtime/ForwardFlag.h"
#include "pooling/Support/FatalErrors.h"
#include "pooling/Support/TempDir.h"

#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Target/LLVM/ROCDL/Target.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_ASSEMBLECODEOBJECTSPASS
#include "pooling/Codegen/GPU/ROCDL/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;
using llvm::Expected;

constexpr StringLiteral kTriple = "amdgcn-amd-amdhsa";
/// The version of the code object, which every ROCm 6 and 7 loads.
constexpr StringLiteral kABIVersion = "500";

static std::string getROCmFolder() {
  StringRef named = ROCDL::getROCMPath();
  return named.empty() ? "/opt/rocm" : named.str();
}

static ROCDL::ROCDLTargetAttr describe(MLIRContext *context, AMDChip chip) {
  Builder b(context);
  DictionaryAttr flags;
  if (chip.waveSize == 32)
    flags = b.getDictionaryAttr(b.getNamedAttr("no_wave64", b.getUnitAttr()));
  return ROCDL::ROCDLTargetAttr::get(
      context, /*optLevel=*/3, kTriple, chip.name,
      "+wavefrontsize" + std::to_string(chip.waveSize), kABIVersion, flags);
}

/// The HIP runtime cannot compile a kernel of its own, so each image has it.
static void addForwardFlagKernel(llvm::Module &module) {
  llvm::IRBuilder<> b(module.getContext());
  llvm::Function *kernel = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(),
                              {b.getPtrTy(), b.getPtrTy(), b.getInt64Ty()},
                              /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, kForwardFlagName, module);
  kernel->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", kernel));
  llvm::Value *isSet =
      b.CreateIsNotNull(b.CreateLoad(b.getInt32Ty(), kernel->getArg(0)));
  b.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(isSet, b.CreateRetVoid(),
                                                   /*Unreachable=*/false));
  b.CreateStore(kernel->getArg(2), kernel->getArg(1), /*isVolatile=*/true);
}

namespace {
/// Compiles to an object file, with ROCm's device library if the kernels call
/// it. LLVM's defaults neither contract a product and a sum nor flush
/// denormals.
class ObjectCompiler : public ROCDL::SerializeGPUModuleBase {
public:
  ObjectCompiler(gpu::GPUModuleOp module, AMDChip chip)
      : SerializeGPUModuleBase(*module, describe(module.getContext(), chip),
                               gpu::TargetOptions(getROCmFolder())) {
    init();
  }

private:
  std::optional<SmallVector<std::unique_ptr<llvm::Module>>>
  loadBitcodeFiles(llvm::Module &llvmModule) override {
    auto missing = llvm::find_if(llvmModule, [](llvm::Function &function) {
      return function.isDeclaration() && !function.isIntrinsic();
    });
    std::string library = toolkitPath + "/amdgcn/bitcode/ocml.bc";
    if (missing == llvmModule.end() || llvm::sys::fs::exists(library))
      return SerializeGPUModuleBase::loadBitcodeFiles(llvmModule);
    emitError(module.getLoc()) << "a kernel calls " << missing->getName()
                               << " of ROCm's device library, but there is no "
                               << library << "; set ROCM_PATH";
    return std::nullopt;
  }

  FailureOr<SmallVector<char, 0>>
  moduleToObject(llvm::Module &llvmModule) override {
    makeErrorsCatchable(llvmModule.getContext());
    FailureOr<llvm::TargetMachine *> machine = getOrCreateTargetMachine();
    if (failed(machine))
      return failure();
    addForwardFlagKernel(llvmModule);
    SmallVector<char, 0> object;
    llvm::raw_svector_ostream stream(object);
    llvm::legacy::PassManager passes;
    if ((*machine)->addPassesToEmitFile(passes, stream, nullptr,
                                        llvm::CodeGenFileType::ObjectFile))
      return emitError(module.getLoc(), "LLVM cannot write a code object");
    passes.run(llvmModule);
    return object;
  }
};
} // namespace

static Expected<std::string> findLLD() {
  for (const std::string &name :
       {std::string("ld.lld-22"), std::string("ld.lld"),
        getROCmFolder() + "/llvm/bin/ld.lld"})
    if (auto path = llvm::sys::findProgramByName(name);
        path && llvm::sys::fs::can_execute(*path))
      return *path;
  return llvm::createStringError("a code object needs the linker ld.lld; "
                                 "install LLD, or set ROCM_PATH");
}

static Expected<std::string> link(ArrayRef<char> object) {
  Expected<std::string> linker = findLLD();
  if (!linker)
    return linker.takeError();
  Expected<TempDir> folder = TempDir::create();
  if (!folder)
    return folder.takeError();
  if (llvm::Error error = folder->write("kernels.o", llvm::toStringRef(object)))
    return error;
  if (llvm::Error error = folder
                              ->run({*linker, "-shared", "--no-undefined",
                                     folder->getPath("kernels.o"), "-o",
                                     folder->getPath("kernels.hsaco")})
                              .takeError())
    return error;
  return folder->read("kernels.hsaco");
}

static FailureOr<std::string> compileToCodeObject(gpu::GPUModuleOp module,
                                                  AMDChip chip) {
  std::optional<SmallVector<char, 0>> object;
  std::string linked;
  if (llvm::Error error = catchFatalErrors([&]() -> llvm::Error {
        object = ObjectCompiler(module, chip).run();
        return object ? link(*object).moveInto(linked) : llvm::Error::success();
      }))
    return emitError(module.getLoc(), toString(std::move(error)));
  if (!object)
    return failure();
  return linked;
}

/// Writes Clang's offload bundle: a table of names and extents, and then the
/// code objects, each at the start of a page. The host's entry is empty.
static std::string bundle(ArrayRef<AMDChip> chips,
                          ArrayRef<std::string> objects) {
  constexpr size_t kPageBytes = 4096;
  SmallVector<std::pair<std::string, StringRef>> entries = {
      {"host-x86_64-unknown-linux-gnu-", ""}};
  for (auto [chip, object] : llvm::zip_equal(chips, objects))
    entries.push_back({("hipv4-" + kTriple + "--" + chip.name).str(), object});

  // The table of every chip that there is would fit in the first page.
  std::string table = "__CLANG_OFFLOAD_BUNDLE__", image(kPageBytes, '\0');
  llvm::raw_string_ostream stream(table);
  llvm::support::endian::Writer words(stream, llvm::endianness::little);
  words.write<uint64_t>(entries.size());
  for (const auto &[name, object] : entries) {
    image.resize(llvm::alignTo(image.size(), kPageBytes));
    words.write<uint64_t>({image.size(), object.size(), name.size()});
    stream << name;
    image += object;
  }
  return image.replace(0, table.size(), table);
}

static FailureOr<std::string> compileToImage(gpu::GPUModuleOp module,
                                             ArrayRef<AMDChip> chips) {
  SmallVector<std::string> objects;
  for (AMDChip chip : chips) {
    FailureOr<std::string> object = compileToCodeObject(module, chip);
    if (failed(object))
      return failure();
    objects.push_back(std::move(*object));
  }
  return chips.size() == 1 ? objects.front() : bundle(chips, objects);
}

static FailureOr<std::string> compileToBitcode(gpu::GPUModuleOp module,
                                               AMDChip chip) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context);
  if (!translated)
    return failure();
  for (llvm::Function &function : *translated)
    if (function.hasKernelCallingConv())
      function.addFnAttr("target-features",
                         describe(module.getContext(), chip).getFeatures());
  return writeEmulatorImage(*translated);
}

namespace {
struct AssembleCodeObjects
    : pooling::impl::AssembleCodeObjectsPassBase<AssembleCodeObjects> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    ROCDL::registerROCDLTargetInterfaceExternalModels(registry);
    registerGPUDialectTranslation(registry);
    registerLLVMDialectTranslation(registry);
    registerROCDLDialectTranslation(registry);
  }

  void runOnOperation() override {
    Expected<SmallVector<AMDChip>> targets = findAMDChips(chips);
    if (!targets) {
      emitError(getOperation().getLoc(), toString(targets.takeError()));
      return signalPassFailure();
    }
    for (auto module : llvm::make_early_inc_range(
             getOperation().getOps<gpu::GPUModuleOp>())) {
      FailureOr<std::string> image =
          forEmulator ? compileToBitcode(module, targets->front())
                      : compileToImage(module, *targets);
      if (failed(image))
        return signalPassFailure();
      replaceByBinary(module, describe(&getContext(), targets->front()),
                      forEmulator ? gpu::CompilationTarget::Offload
                                  : gpu::CompilationTarget::Binary,
                      *image);
    }
  }
};
} // namespace
