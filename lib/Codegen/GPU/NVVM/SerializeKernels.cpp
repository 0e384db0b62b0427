//===- SerializeKernels.cpp - NVVM to a device image ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Binaries.h"
#include "pooling/Codegen/GPU/NVVM/Passes.h"
#include "pooling/Codegen/GPU/NVVM/Toolkit.h"
#include "pooling/Support/FatalErrors.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Target/LLVM/ModuleToObject.h"
#include "mlir/Target/LLVM/NVVM/Target.h"
#include "mlir/Target/LLVM/NVVM/Utils.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Module.h"

#include <set>

namespace mlir::pooling {
#define GEN_PASS_DEF_SERIALIZEKERNELSPASS
#include "pooling/Codegen/GPU/NVVM/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// The chips with instructions that pooling gains from: sm_80 adds maxima that
/// propagate NaN, and sm_90 packed integer maxima and `bf16` arithmetic.
static constexpr unsigned kDefaultChips[] = {75, 80, 90};
static constexpr unsigned kKnownChips[] = {75,  80,  86,  87,  89, 90,
                                           100, 103, 110, 120, 121};

static std::string getChipName(unsigned chip) {
  return "sm_" + std::to_string(chip);
}

std::string pooling::getDefaultChipFor(unsigned chip) {
  return getChipName(*std::prev(llvm::upper_bound(kDefaultChips, chip)));
}

llvm::cl::ValuesClass pooling::getImageFormatValues() {
  return llvm::cl::values(
      clEnumValN(ImageFormat::Fatbin, "fatbin", "Machine code and PTX"),
      clEnumValN(ImageFormat::PTX, "ptx", "PTX for the oldest chip"),
      clEnumValN(ImageFormat::Bitcode, "bitcode", "LLVM IR for the emulator"));
}

namespace {
/// Compiles to PTX, with libdevice if the kernels call it. LLVM's defaults
/// neither contract a product and a sum nor flush denormals.
class PTXCompiler : public LLVM::ModuleToObject {
public:
  PTXCompiler(gpu::GPUModuleOp module, StringRef chip,
              const std::optional<Toolkit> &toolkit)
      : ModuleToObject(*module, "nvptx64-nvidia-cuda", chip, getFeatures(chip)),
        toolkit(toolkit) {
    NVVM::SerializeGPUModuleBase::init();
  }

private:
  /// PTX 8.0 is what the oldest supported driver reads. Later chips default to
  /// the first version that knows them.
  static StringRef getFeatures(StringRef chip) {
    return chip.compare_numeric("sm_90") <= 0 ? "+ptx80" : "";
  }

  std::optional<SmallVector<std::unique_ptr<llvm::Module>>>
  loadBitcodeFiles(llvm::Module &llvmModule) override {
    SmallVector<std::unique_ptr<llvm::Module>> libraries;
    auto missing = llvm::find_if(llvmModule, [](llvm::Function &function) {
      return function.isDeclaration() && !function.isIntrinsic();
    });
    if (missing == llvmModule.end())
      return libraries;
    if (!toolkit) {
      emitError(module.getLoc())
          << "a kernel calls " << missing->getName()
          << " of libdevice, but no CUDA toolkit was found; set CUDA_HOME";
      return std::nullopt;
    }
    libraries.push_back(
        loadBitcodeFile(llvmModule.getContext(), toolkit->getLibdevicePath()));
    if (!libraries.back())
      return std::nullopt;
    return libraries;
  }

  FailureOr<SmallVector<char, 0>>
  moduleToObject(llvm::Module &llvmModule) override {
    makeErrorsCatchable(llvmModule.getContext());
    FailureOr<llvm::TargetMachine *> machine = getOrCreateTargetMachine();
    if (failed(machine))
      return failure();
    FailureOr<SmallString<0>> ptx = translateModuleToISA(
        llvmModule, **machine, [&] { return emitError(module.getLoc()); });
    if (failed(ptx))
      return failure();
    return SmallVector<char, 0>(std::move(*ptx));
  }

  const std::optional<Toolkit> &toolkit;
};

struct SerializeKernels
    : pooling::impl::SerializeKernelsPassBase<SerializeKernels> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    NVVM::registerNVVMTargetInterfaceExternalModels(registry);
    registerGPUDialectTranslation(registry);
    registerLLVMDialectTranslation(registry);
    registerNVVMDialectTranslation(registry);
  }

  void runOnOperation() override {
    FailureOr<std::set<unsigned>> targets = parseChips();
    if (failed(targets))
      return signalPassFailure();
    for (auto module :
         llvm::make_early_inc_range(getOperation().getOps<gpu::GPUModuleOp>()))
      if (failed(serialize(module, *targets)))
        return signalPassFailure();
  }

private:
  FailureOr<std::set<unsigned>> parseChips();
  LogicalResult serialize(gpu::GPUModuleOp module,
                          const std::set<unsigned> &targets);
};
} // namespace

FailureOr<std::set<unsigned>> SerializeKernels::parseChips() {
  if (chips.empty())
    return std::set<unsigned>(std::begin(kDefaultChips),
                              std::end(kDefaultChips));
  auto names = llvm::map_to_vector(kKnownChips, getChipName);
  std::set<unsigned> targets;
  for (const std::string &name : chips) {
    auto *found = llvm::find(names, name);
    if (found == names.end())
      return emitError(getOperation().getLoc())
             << "unsupported chip '" << name << "'; expected one of "
             << llvm::join(names, ", ");
    targets.insert(kKnownChips[found - names.begin()]);
  }
  return targets;
}

static FailureOr<std::string> compileToBitcode(gpu::GPUModuleOp module) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context);
  if (!translated)
    return failure();
  return writeEmulatorImage(*translated);
}

static FailureOr<std::string>
compileToPTX(gpu::GPUModuleOp module, unsigned chip,
             const std::optional<Toolkit> &toolkit) {
  std::string name = getChipName(chip);
  std::optional<SmallVector<char, 0>> ptx;
  if (llvm::Error error = catchFatalErrors([&] {
        ptx = PTXCompiler(module, name, toolkit).run();
        return llvm::Error::success();
      }))
    return emitError(module.getLoc(), llvm::toString(std::move(error)));
  if (!ptx)
    return failure();
  return std::string(ptx->begin(), ptx->end());
}

static FailureOr<std::string> compileToFatbin(gpu::GPUModuleOp module,
                                              const std::set<unsigned> &chips,
                                              const Toolkit &toolkit) {
  SmallVector<ChipCode> codes;
  for (unsigned chip : chips) {
    FailureOr<std::string> ptx = compileToPTX(module, chip, toolkit);
    if (failed(ptx))
      return failure();
    codes.push_back({chip, std::move(*ptx)});
  }
  llvm::Expected<std::string> fatbin = toolkit.createFatbin(codes);
  if (!fatbin)
    return emitError(module.getLoc(), llvm::toString(fatbin.takeError()));
  return std::move(*fatbin);
}

LogicalResult SerializeKernels::serialize(gpu::GPUModuleOp module,
                                          const std::set<unsigned> &targets) {
  std::optional<Toolkit> toolkit = Toolkit::find();
  unsigned oldest = *targets.begin();
  FailureOr<std::string> image;
  gpu::CompilationTarget kind;
  if (format == ImageFormat::Bitcode) {
    kind = gpu::CompilationTarget::Offload;
    image = compileToBitcode(module);
  } else if (format == ImageFormat::Fatbin && toolkit &&
             toolkit->canAssemble(llvm::to_vector(targets))) {
    kind = gpu::CompilationTarget::Fatbin;
    image = compileToFatbin(module, targets, *toolkit);
  } else {
    kind = gpu::CompilationTarget::Assembly;
    image = compileToPTX(module, oldest, toolkit);
  }
  if (failed(image))
    return failure();

  auto target =
      NVVM::NVVMTargetAttr::get(&getContext(), /*optLevel=*/3,
                                "nvptx64-nvidia-cuda", getChipName(oldest));
  replaceByBinary(module, target, kind, *image);
  return success();
}
