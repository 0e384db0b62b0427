//===- Machine.cpp - LLVM's back end for one CPU --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/CPU/Machine.h"

#include "HalfDivisions.h"
#include "Permutes.h"

#include "pooling/Codegen/CPU/AddressChecks.h"
#include "pooling/Support/FatalErrors.h"
#include "pooling/Support/Interrupts.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace mlir::pooling;

// These have no unrolling and no SLP vectoriser, which cost most of -O2's time.
constexpr StringLiteral kSimplifyPasses =
    "function(sroa,early-cse,instsimplify,simplifycfg),"
    "ipsccp,deadargelim,globaldce,"
    "function(instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm,"
    "simple-loop-unswitch),"
    "loop(indvars,loop-deletion),"
    "early-cse<memssa>,correlated-propagation)";
// `loop-idiom` would turn a fill or a copy into a `memset` or `memcpy`, which
// the back end, knowing of no C library, expands to a loop over single bytes.
constexpr StringLiteral kPlainLoopPasses =
    "loop(loop-deletion),loop-vectorize<interleave-forced-only>";
constexpr StringLiteral kCleanUpPasses =
    "function(vector-combine,instcombine<no-verify-fixpoint>,loop-mssa(licm),"
    "adce,simplifycfg)";

namespace {
/// Runs `passes` on the functions that no schedule has vectorised. The scalar
/// loops of the others are short borders.
struct OnPlainLoops : PassInfoMixin<OnPlainLoops> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (any_of(instructions(function), [](const Instruction &instruction) {
          return instruction.getType()->isVectorTy();
        }))
      return PreservedAnalyses::all();
    return passes.run(function, analyses);
  }

  FunctionPassManager passes;
};
} // namespace

/// Each back end has further rules for its features, which it checks only when
/// it is first asked about a function.
static void createSubtarget(const TargetMachine &machine) {
  LLVMContext context;
  Module module("", context);
  machine.getSubtargetImpl(
      *Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context),
                                                /*isVarArg=*/false),
                        Function::ExternalLinkage, "", module));
}

Machine::Machine(std::unique_ptr<TargetMachine> machine)
    : machine(std::move(machine)) {}
Machine::Machine(Machine &&) noexcept = default;
Machine::~Machine() = default;

Expected<Machine> Machine::create(const MachineOptions &options) {
  std::unique_ptr<TargetMachine> machine;
  if (Error error = catchFatalErrors([&] {
        Error refusal = createTargetMachine(options).moveInto(machine);
        if (machine)
          createSubtarget(*machine);
        return refusal;
      }))
    return error;
  return Machine(std::move(machine));
}

std::string Machine::getTriple() const {
  return machine->getTargetTriple().str();
}

Error Machine::checkRunsOnHost() const {
  Triple host(sys::getProcessTriple());
  if (machine->getTargetTriple().getArch() != host.getArch() ||
      machine->getTargetTriple().getOS() != host.getOS())
    return createStringError("code for " + getTriple() + " cannot run on " +
                             host.str());
  StringMap<bool> hostFeatures = sys::getHostCPUFeatures();
  for (const SubtargetFeatureKV &feature :
       machine->getMCSubtargetInfo()->getEnabledProcessorFeatures()) {
    auto found = hostFeatures.find(feature.Key);
    if (found != hostFeatures.end() && !found->second)
      return createStringError(Twine("this CPU lacks the feature '") +
                               feature.Key + "'");
  }
  return Error::success();
}

/// InstCombine would turn a maximum of extended halves back into one of halves,
/// for which the back end calls libm on each lane. A fence emits no code.
static void keepExtremaWide(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !is_contained({Intrinsic::maxnum, Intrinsic::minnum,
                                Intrinsic::maximum, Intrinsic::minimum},
                               call->getIntrinsicID()))
      continue;
    for (Use &operand : call->args()) {
      auto *extension = dyn_cast<FPExtInst>(operand);
      if (extension && extension->getSrcTy()->getScalarType()->isHalfTy())
        operand =
            IRBuilder<>(call).CreateArithmeticFence(extension, call->getType());
    }
  }
}

/// Returns the bits of the float that equals the half with the bits `half`.
static llvm::Value *widenHalf(IRBuilder<> &b, llvm::Value *half) {
  llvm::Type *word = half->getType()->getWithNewBitWidth(32);
  llvm::Type *single = word->getWithNewType(b.getFloatTy());
  half = b.CreateZExt(half, word);
  llvm::Value *moved = b.CreateShl(b.CreateAnd(half, 0x7fff), 13);
  // The product changes the exponent's bias, and normalises a subnormal.
  llvm::Value *finite = b.CreateFMul(b.CreateBitCast(moved, single),
                                     ConstantFP::get(single, 0x1p112));
  llvm::Value *magnitude = b.CreateSelect(
      b.CreateICmpULT(moved, ConstantInt::get(word, 0x7c00 << 13)),
      b.CreateBitCast(finite, word), b.CreateOr(moved, 0x7f800000));
  return b.CreateOr(magnitude, b.CreateShl(b.CreateAnd(half, 0x8000), 16));
}

/// Returns the bits of the half nearest to the float with the bits `wide`.
static llvm::Value *narrowToHalf(IRBuilder<> &b, llvm::Value *wide) {
  llvm::Type *word = wide->getType();
  llvm::Type *single = word->getWithNewType(b.getFloatTy());
  auto get = [&](uint32_t bits) { return ConstantInt::get(word, bits); };
  llvm::Value *magnitude = b.CreateAnd(wide, 0x7fffffff);
  // In a sum with 0.5, the last place is that of a subnormal half.
  llvm::Value *subnormal =
      b.CreateBitCast(b.CreateFAdd(b.CreateBitCast(magnitude, single),
                                   ConstantFP::get(single, 0.5)),
                      word);
  // Changes the bias, and rounds to nearest even. A carry may give infinity.
  llvm::Value *isOdd = b.CreateAnd(b.CreateLShr(magnitude, 13), 1);
  llvm::Value *normal = b.CreateLShr(
      b.CreateSub(b.CreateAdd(magnitude, isOdd), get((112 << 23) - 0xfff)), 13);
  llvm::Value *half = get(0x7e00);
  for (auto [limit, below] :
       {std::pair<uint32_t, llvm::Value *>{0x7f800001, get(0x7c00)},
        {143 << 23, normal},
        {113 << 23, b.CreateAnd(subnormal, 0x7ff)}})
    half = b.CreateSelect(b.CreateICmpULT(magnitude, get(limit)), below, half);
  return b.CreateTrunc(
      b.CreateOr(half, b.CreateAnd(b.CreateLShr(wide, 16), 0x8000)),
      word->getWithNewBitWidth(16));
}

/// Converts between halves and floats without the calls that the back end would
/// make, which GCC 12's runtime for RISC-V does not define.
static void expandHalfConversions(Function &function) {
  for (Instruction &cast : make_early_inc_range(instructions(function))) {
    if (!isa<FPExtInst, FPTruncInst>(cast))
      continue;
    llvm::Value *source = cast.getOperand(0);
    unsigned from = source->getType()->getScalarSizeInBits();
    if (from + cast.getType()->getScalarSizeInBits() != 16 + 32)
      continue;
    IRBuilder<> b(&cast);
    llvm::Value *bits = b.CreateBitCast(
        source, source->getType()->getWithNewType(b.getIntNTy(from)));
    cast.replaceAllUsesWith(
        b.CreateBitCast(from == 16 ? widenHalf(b, bits) : narrowToHalf(b, bits),
                        cast.getType()));
    cast.eraseFromParent();
  }
}

void Machine::optimize(Module &module) const {
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  module.setPICLevel(PICLevel::BigPIC);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    useWidestVectors(function);
    if (machine->getTargetTriple().isRISCV() &&
        !machine->getMCSubtargetInfo()->checkFeatures("+zfhmin"))
      expandHalfConversions(function);
    keepExtremaWide(function);
    expandHalfDivisions(function, *machine);
    selectPermutes(function, *machine);
  }

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  PassInstrumentationCallbacks callbacks;
  callbacks.registerBeforeNonSkippedPassCallback(
      [](StringRef, const Any &) { abandonIfInterrupted(); });
  PassBuilder builder(machine.get(), PipelineTuningOptions(),
                      /*PGOOpt=*/std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  OnPlainLoops onPlainLoops;
  cantFail(builder.parsePassPipeline(onPlainLoops.passes, kPlainLoopPasses));
  cantFail(builder.parsePassPipeline(passes, kSimplifyPasses));
  passes.addPass(createModuleToFunctionPassAdaptor(std::move(onPlainLoops)));
  cantFail(builder.parsePassPipeline(passes, kCleanUpPasses));
  if (checksAddresses)
    passes.addPass(AddressChecksPass());
  passes.run(module, modules);
}

/// Loop strength reduction can search for a second among the addresses of a
/// large tile, to save a few of its instructions. It cannot see through an
/// `llvm.expect`, which emits no code.
static void hideCountersOfLongLoops(Function &function) {
  constexpr int64_t kMostAccessesInShortLoop = 32;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    int64_t accesses = 0;
    for (BasicBlock *block : loop->blocks())
      accesses +=
          count_if(*block, std::mem_fn(&Instruction::mayReadOrWriteMemory));
    if (accesses <= kMostAccessesInShortLoop)
      continue;
    BasicBlock *header = loop->getHeader();
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    for (PHINode &counter : header->phis()) {
      if (!counter.getType()->isIntegerTy(64))
        continue;
      llvm::Value *hidden =
          builder.CreateIntrinsic(Intrinsic::expect, counter.getType(),
                                  {&counter, builder.getInt64(0)});
      counter.replaceUsesWithIf(
          hidden, [&](Use &use) { return use.getUser() != hidden; });
    }
  }
}

/// LLVM 22 folds a masked load into an AVX-512 instruction with the same mask,
/// and may later unfold it as a load without one, which can fault. It folds no
/// load that has a second use, and an `llvm.fake.use` emits no code.
static void keepLoadsMasked(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *load = dyn_cast<IntrinsicInst>(&instruction);
    if (load && load->getIntrinsicID() == Intrinsic::masked_load)
      IRBuilder<>(load->getNextNode())
          .CreateIntrinsic(Intrinsic::fake_use, {load});
  }
}

/// Does what `TargetMachine::addPassesToEmitFile` does. But a tile is built in
/// an order that keeps few values alive, which the scheduler would give up to
/// hide latencies that every x86 CPU hides by itself.
static bool addBackEnd(TargetMachine &machine, legacy::PassManager &passes,
                       raw_pwrite_stream &stream, CodeGenFileType type) {
  if (!machine.getTargetTriple().isX86())
    return !machine.addPassesToEmitFile(passes, stream, nullptr, type);
  auto *moduleInfo = new MachineModuleInfoWrapperPass(&machine);
  TargetPassConfig *config = machine.createPassConfig(passes);
  config->setDisableVerify(true);
  config->disablePass(&MachineSchedulerID);
  passes.add(config);
  passes.add(moduleInfo);
  if (config->addISelPasses())
    return false;
  config->addMachinePasses();
  config->setInitialized();
  if (machine.addAsmPrinter(passes, stream, nullptr, type,
                            moduleInfo->getMMI().getContext()))
    return false;
  passes.add(createFreeMachineFunctionPass());
  return true;
}

Expected<std::string> Machine::emit(Module &module,
                                    CodeGenFileType type) const {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    hideCountersOfLongLoops(function);
    if (machine->getTargetTriple().isX86())
      keepLoadsMasked(function);
  }

  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  if (!addBackEnd(*machine, passes, stream, type))
    return createStringError("LLVM cannot write such a file for " +
                             getTriple());
  passes.run(module);
  return std::string(bytes);
}
