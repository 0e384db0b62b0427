//===- Targets.cpp - Describe a CPU or a GPU ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Target/Targets.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::createStringError;

/// What a task may take of its thread's stack, which can be as small as 512
/// KiB.
constexpr int64_t kStackBytes = int64_t{128} * 1024;

namespace {
/// The parameters of `TargetAttr`, with its defaults.
struct Facts {
  TargetAttr getAttr(MLIRContext *context) const {
    return TargetAttr::get(context, kind, vectorBits, registers, scratchBytes,
                           maskedLoadBits, maskedStore, shuffleBits, nanMax,
                           halfMax, cacheLine, l1Bytes, l1Ways, l2Bytes,
                           llcBytes, subgroup, maxBlock, saturatingThreads,
                           shuffles, f64, atomicBits);
  }

  /// Mask registers, as in AVX-512, mask loads and stores of any element, and
  /// come with shuffles across the whole register.
  void addMaskRegisters() {
    maskedLoadBits = 8;
    maskedStore = true;
    shuffleBits = std::max(shuffleBits, vectorBits);
  }

  TargetKind kind;
  int64_t vectorBits, registers, scratchBytes;
  int64_t maskedLoadBits = 0, shuffleBits = 128, subgroup = 1;
  int64_t cacheLine = 64, l1Bytes = 32768, l1Ways = 8;
  int64_t l2Bytes = 1 << 20, llcBytes = 1 << 24;
  int64_t maxBlock = 1024, saturatingThreads = 1 << 17, atomicBits = 64;
  bool maskedStore = false, nanMax = false, halfMax = false;
  bool shuffles = true, f64 = true;
};

struct Chip {
  StringLiteral family, prefix;
  int64_t subgroup, registers, scratchKiB;
  bool hasNaNMax;
};

struct OpenCLChip {
  StringLiteral name;
  int64_t subgroup, registers, saturatingThreads, atomicBits;
  bool hasF64;
};
} // namespace

/// A chip is described by the first row whose prefix starts its name, and a
/// family by its first row. Scratch is what a block gets without opting in.
constexpr Chip kChips[] = {
    {"cuda", "sm_", 32, 255, 48, true},
    // RDNA runs wavefronts of 32, and GCN and CDNA of 64. Shuffles among 32
    // lanes are right on both, so RDNA stands for the family.
    {"rocm", "gfx1", 32, 256, 64, false},
    {"rocm", "gfx9", 64, 256, 64, false},
};

/// The first row stands for any device. A family's row holds for all its
/// members, and its subgroup, registers and threads decide only speed.
constexpr OpenCLChip kOpenCLChips[] = {
    {"generic", 32, 128, 1 << 16, 64, true},
    {"mali", 16, 64, 1 << 13, 64, false},
    {"adreno", 64, 64, 1 << 13, 32, false},
};
/// The least local memory that OpenCL 1.2 allows, which is what phones have.
constexpr int64_t kOpenCLLocalBytes = int64_t{32} * 1024;
/// What the older Malis allow along one dimension.
constexpr int64_t kOpenCLGroupSize = 256;

/// Returns what Linux says of one of the caches, without its unit, or else 0.
static int64_t readCacheFact(unsigned index, StringRef name) {
  auto file = llvm::MemoryBuffer::getFileAsStream(
      "/sys/devices/system/cpu/cpu0/cache/index" + Twine(index) + "/" + name);
  int32_t value = 0;
  if (!file || (*file)->getBuffer().consumeInteger(10, value))
    return 0;
  return value;
}

/// `sysconf` would give the last level of a whole socket, most of which a core
/// cannot use. The first cache of a level is that of data.
static void addHostCaches(Facts &facts) {
  int64_t lastLevel = 0;
  for (unsigned index = 0; readCacheFact(index, "level") != 0; ++index) {
    int64_t level = readCacheFact(index, "level");
    int64_t bytes =
        std::min<int64_t>(readCacheFact(index, "size") * 1024, INT32_MAX);
    int64_t ways = readCacheFact(index, "ways_of_associativity");
    if (std::exchange(lastLevel, level) == level || ways <= 0 || bytes < ways)
      continue;
    if (level == 1)
      std::tie(facts.l1Bytes, facts.l1Ways) = std::pair(bytes, ways);
    else
      (level == 2 ? facts.l2Bytes : facts.llcBytes) = bytes;
  }
}

llvm::Expected<TargetAttr> pooling::describeCpu(MLIRContext *context,
                                                const MachineOptions &options) {
  std::unique_ptr<llvm::TargetMachine> machine;
  if (llvm::Error error = createTargetMachine(options).moveInto(machine))
    return error;
  llvm::LLVMContext llvmContext;
  llvm::Module module("", llvmContext);
  llvm::Function *function = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(llvmContext),
                              /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, "", module);
  useWidestVectors(*function);
  using TTI = llvm::TargetTransformInfo;
  TTI info = machine->getTargetTransformInfo(*function);

  int64_t bits = std::min<int64_t>(
      info.getRegisterBitWidth(TTI::RGK_FixedWidthVector).getFixedValue(),
      kMaxVectorBits);
  int64_t registers =
      info.getNumberOfRegisters(info.getRegisterClassForType(/*Vector=*/true));
  // Without a vector unit, LLVM splits vectors over scalar registers.
  if (!bits || !registers)
    return describeGenericCpu(context, 128, 8);

  Facts facts{TargetKind::Cpu, bits, registers, kStackBytes};
  auto canMask = [&](unsigned elementBits) {
    return info.isLegalMaskedLoad(
        llvm::FixedVectorType::get(
            llvm::Type::getIntNTy(llvmContext, elementBits),
            bits / elementBits),
        llvm::Align(elementBits / 8), /*AddressSpace=*/0);
  };
  if (canMask(8))
    facts.addMaskRegisters();
  else if (canMask(32))
    facts.maskedLoadBits = 32;
  facts.nanMax = machine->getTargetTriple().isAArch64();
  // LLVM gives every x86 CPU the outer caches of 2013, so only this machine's
  // are known.
  if (unsigned line = info.getCacheLineSize())
    facts.cacheLine = line;
  facts.l1Bytes =
      info.getCacheSize(TTI::CacheLevel::L1D).value_or(facts.l1Bytes);
  facts.l1Ways =
      info.getCacheAssociativity(TTI::CacheLevel::L1D).value_or(facts.l1Ways);
  if (options.triple.empty() && options.cpu.empty())
    addHostCaches(facts);
  return facts.getAttr(context);
}

TargetAttr pooling::describeGenericCpu(MLIRContext *context, int64_t vectorBits,
                                       int64_t registers, bool hasNaNMax) {
  Facts facts{TargetKind::Cpu,
              std::clamp<int64_t>(vectorBits, 8, kMaxVectorBits),
              std::max<int64_t>(registers, 1), kStackBytes};
  if (vectorBits >= 512)
    facts.addMaskRegisters();
  else if (vectorBits == 256)
    facts.maskedLoadBits = 32;
  facts.nanMax = hasNaNMax;
  return facts.getAttr(context);
}

/// OpenCL C 1.2 has no subgroups, and no arithmetic on f16.
static llvm::Expected<TargetAttr> describeOpenCL(MLIRContext *context,
                                                 StringRef chip) {
  if (chip.starts_with("#")) {
    auto target =
        dyn_cast_if_present<TargetAttr>(parseAttribute(chip, context));
    if (target && target.isGpu() && !target.getShuffles())
      return target;
  }
  for (const OpenCLChip &known : kOpenCLChips) {
    if (!chip.empty() && chip != known.name)
      continue;
    Facts facts{TargetKind::Gpu, /*vectorBits=*/128, known.registers,
                kOpenCLLocalBytes};
    facts.subgroup = known.subgroup;
    facts.maxBlock = kOpenCLGroupSize;
    facts.saturatingThreads = known.saturatingThreads;
    facts.shuffles = false;
    facts.f64 = known.hasF64;
    facts.atomicBits = known.atomicBits;
    return facts.getAttr(context);
  }
  return createStringError("unknown chip '" + chip +
                           "' for opencl; the chips are generic, mali and "
                           "adreno");
}

llvm::Expected<TargetAttr>
pooling::describeGpu(MLIRContext *context, StringRef family, StringRef chip) {
  if (family == "opencl")
    return describeOpenCL(context, chip);
  for (const Chip &known : kChips) {
    if (known.family != family ||
        !(chip.empty() || chip.starts_with(known.prefix)))
      continue;
    Facts facts{TargetKind::Gpu, /*vectorBits=*/128, known.registers,
                known.scratchKiB * 1024};
    facts.subgroup = known.subgroup;
    facts.nanMax = known.hasNaNMax;
    facts.halfMax = true;
    return facts.getAttr(context);
  }
  if (!llvm::is_contained(llvm::map_range(kChips, std::mem_fn(&Chip::family)),
                          family))
    return createStringError("unknown target '" + family +
                             "'; the targets are cpu, cuda, opencl and rocm");
  return createStringError("unknown chip '" + chip + "' for " + family);
}

TargetAttr pooling::getTargetOrDefault(Operation *op, TargetKind kind) {
  if (TargetAttr target = TargetAttr::lookup(op))
    return target;
  return kind == TargetKind::Cpu
             ? describeGenericCpu(op->getContext())
             : llvm::cantFail(describeGpu(op->getContext(), "cuda"));
}
