//===- CpuModels.cpp - LLVM's model of a CPU ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Target/CpuModels.h"

#include "llvm/IR/Function.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

#include <mutex>

using namespace llvm;

#ifdef POOLING_SELF_CONTAINED
// A static link leaves out the back ends that this does not name.
static void initializeBackEnds() {
#define INITIALIZE(Name)                                                       \
  LLVMInitialize##Name##TargetInfo();                                          \
  LLVMInitialize##Name##Target();                                              \
  LLVMInitialize##Name##TargetMC();                                            \
  LLVMInitialize##Name##AsmPrinter();
  INITIALIZE(AArch64)
  INITIALIZE(RISCV)
  INITIALIZE(X86)
#undef INITIALIZE
}
#else
static void initializeBackEnds() {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
}
#endif

/// LLVM only warns of names it does not know, and aborts on a 32-bit CPU.
static Error verifyNames(const Target &target, const Triple &triple,
                         StringRef cpu, const SubtargetFeatures &features) {
  std::unique_ptr<MCSubtargetInfo> info(
      target.createMCSubtargetInfo(triple, "", ""));
  if (!cpu.empty() && !info->isCPUStringValid(cpu))
    return createStringError("unknown CPU '" + cpu + "' for " + triple.str());
  for (const std::string &feature : features.getFeatures())
    if (none_of(info->getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &known) {
                  return known.Key == SubtargetFeatures::StripFlag(feature);
                }))
      return createStringError("unknown feature '" + feature + "' for " +
                               triple.str());
  info.reset(target.createMCSubtargetInfo(triple, cpu, features.getString()));
  if (triple.isX86() && !info->checkFeatures("+64bit,+sse2"))
    return createStringError("CPU '" + cpu + "' lacks 64-bit mode or SSE2");
  if (triple.isRISCV() && !cpu.empty() && !info->checkFeatures("+64bit"))
    return createStringError("CPU '" + cpu + "' lacks 64-bit mode");
  if (triple.isX86() &&
      !info->checkFeatures("+64bit-mode,-32bit-mode,-16bit-mode,-soft-float"))
    return createStringError("the features must not change the CPU's mode or "
                             "select soft-float");
  return Error::success();
}

/// LLVM crashes on most other pairs of an architecture and an object format.
static bool hasKnownFormat(const Triple &triple) {
  Triple usual(triple.getArchName(), triple.getVendorName(),
               triple.getOSName());
  if (triple.isX86() || triple.isAArch64())
    return triple.isOSBinFormatELF() || triple.isOSBinFormatMachO() ||
           (triple.isOSBinFormatCOFF() &&
            (triple.isOSWindows() || triple.isUEFI()));
  return triple.getObjectFormat() == usual.getObjectFormat();
}

Expected<std::unique_ptr<TargetMachine>>
mlir::pooling::createTargetMachine(const MachineOptions &options) {
  static std::once_flag once;
  std::call_once(once, initializeBackEnds);
  Triple triple(options.triple.empty() ? sys::getProcessTriple()
                                       : Triple::normalize(options.triple));
  if (!triple.isArch64Bit() || triple.isGPU() || triple.isBPF())
    return createStringError("'" + options.triple +
                             "' is not the triple of a 64-bit CPU");
  std::string message;
  const Target *target = TargetRegistry::lookupTarget(triple, message);
  if (!target)
    return createStringError("this build has no back end for '" +
                             options.triple + "'");
  if (!hasKnownFormat(triple))
    return createStringError(
        "'" + options.triple +
        "' names an object format that its CPU or system lacks");

  std::string cpu = options.cpu;
  SubtargetFeatures features;
  if (cpu.empty() && options.triple.empty()) {
    cpu = sys::getHostCPUName();
    // Disabling a feature disables those that imply it, so that comes last.
    StringMap<bool> host = sys::getHostCPUFeatures();
    for (bool enable : {true, false})
      for (const auto &[feature, isPresent] : host)
        if (isPresent == enable)
          features.AddFeature(feature, enable);
  } else if (cpu.empty() && triple.isX86()) {
    cpu = "x86-64";
  } else if (cpu.empty() && triple.isRISCV() && !triple.isOSUnknown()) {
    // Clang's baseline under an operating system is RV64GC. Its floats bring
    // the ABI lp64d, and the linker refuses to mix that with another.
    features = SubtargetFeatures("+m,+a,+f,+d,+c,+zicsr,+zifencei");
  }
  for (StringRef feature : split(options.features, ','))
    features.AddFeature(feature);
  if (Error error = verifyNames(*target, triple, cpu, features))
    return error;
  // With VBMI, LLVM 22 never finishes legalising some shuffles of 64 bytes. It
  // derives them from others, so no choice of masks would be safe.
  if (triple.isX86())
    features.AddFeature("avx512vbmi", /*Enable=*/false);

  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, cpu, features.getString(), TargetOptions(), Reloc::PIC_));
}

void mlir::pooling::useWidestVectors(Function &function) {
  function.addFnAttr("prefer-vector-width", "512");
}
