//===- Retarget.cpp - Turns an NVPTX kernel into host code ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Retarget.h"

#include "pooling/Runtime/LaunchLimits.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace mlir::pooling;
using namespace mlir::pooling::emulator;

constexpr unsigned kSharedSpace = NVPTXAS::ADDRESS_SPACE_SHARED;
static_assert(kSharedSpace == AMDGPUAS::LOCAL_ADDRESS);

static Value *getAddress(IRBuilder<> &b, const void *address) {
  return b.CreateIntToPtr(b.getInt64(reinterpret_cast<uintptr_t>(address)),
                          b.getPtrTy());
}

template <typename Hook>
static Value *callHook(IRBuilder<> &b, Hook *hook, Type *result,
                       ArrayRef<Value *> arguments) {
  auto types =
      map_to_vector(arguments, [](Value *value) { return value->getType(); });
  return b.CreateCall(FunctionType::get(result, types, /*isVarArg=*/false),
                      getAddress(b, reinterpret_cast<const void *>(hook)),
                      arguments);
}

/// Leaves only plain loads and stores, and exposes their pointers' origins.
static Error simplify(Module &module) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(
          passes, "function(scalarize-masked-mem-intrin,early-cse,dce),"
                  "globaldce"))
    return error;
  passes.run(module, modules);
  return Error::success();
}

/// Returns the argument or variable that `pointer` is derived from.
static Value *findBase(Value *pointer) {
  for (Value *value = pointer; value;) {
    if (isa<Argument, AllocaInst, GlobalVariable>(value))
      return value;
    if (isa<GEPOperator, AddrSpaceCastOperator, ExtractElementInst>(value))
      value = cast<User>(value)->getOperand(0);
    else
      value = value->getType()->isVectorTy() ? getSplatValue(value) : nullptr;
  }
  return pointer;
}

template <typename AccessInst>
static void checkAccess(AccessInst &inst, Type *type, Kernel &kernel) {
  const DataLayout &layout = inst.getDataLayout();
  Value *pointer = inst.getPointerOperand();
  Value *base = findBase(pointer);
  Access &access = kernel.accesses.emplace_back(
      Access{Access::Space::Global, !isa<LoadInst>(inst),
             layout.getTypeStoreSize(type), inst.getAlign().value(), 0});
  if (auto *variable = dyn_cast<GlobalVariable>(base)) {
    access.space = variable->getAddressSpace() == kSharedSpace
                       ? Access::Space::Shared
                       : Access::Space::Constant;
    access.variableSize = layout.getTypeAllocSize(variable->getValueType());
  } else if (auto *alloca = dyn_cast<AllocaInst>(base)) {
    access.space = Access::Space::Local;
    access.variableSize =
        alloca->getAllocationSize(layout).value_or(TypeSize::getZero());
  }

  IRBuilder<> b(&inst);
  Value *checked = callHook(b, hooks::access, b.getPtrTy(),
                            {getAddress(b, &access),
                             b.CreateAddrSpaceCast(pointer, b.getPtrTy()),
                             b.CreateAddrSpaceCast(base, b.getPtrTy())});
  inst.setOperand(AccessInst::getPointerOperandIndex(), checked);
}

/// Reads the special register `name`, or returns null if it is unknown.
static Value *readRegister(IRBuilder<> &b, StringRef name) {
  // Launches are one-dimensional.
  if (name.ends_with(".y") || name.ends_with(".z"))
    return b.getInt32(name.starts_with("n"));
  auto known = StringSwitch<std::optional<SpecialRegister>>(name)
                   .Case("tid.x", SpecialRegister::Thread)
                   .Case("laneid", SpecialRegister::Lane)
                   .Case("ctaid.x", SpecialRegister::Block)
                   .Case("ntid.x", SpecialRegister::BlockSize)
                   .Case("nctaid.x", SpecialRegister::GridSize)
                   .Default(std::nullopt);
  if (!known)
    return nullptr;
  return callHook(b, hooks::readRegister, b.getInt32Ty(),
                  b.getInt32(to_underlying(*known)));
}

static Value *shuffle(IRBuilder<> &b, StringRef name, CallInst &call) {
  auto mode = StringSwitch<ShuffleMode>(name)
                  .StartsWith("up", ShuffleMode::Up)
                  .StartsWith("down", ShuffleMode::Down)
                  .StartsWith("bfly", ShuffleMode::Butterfly)
                  .Default(ShuffleMode::Index);
  Value *operand = call.getArgOperand(1);
  Value *both =
      callHook(b, hooks::shuffle, b.getInt64Ty(),
               {b.getInt32(to_underlying(mode)), call.getArgOperand(0),
                b.CreateBitCast(operand, b.getInt32Ty()), call.getArgOperand(2),
                call.getArgOperand(3)});
  Value *value =
      b.CreateBitCast(b.CreateTrunc(both, b.getInt32Ty()), operand->getType());
  if (!call.getType()->isStructTy())
    return value;
  return b.CreateInsertValue(
      b.CreateInsertValue(PoisonValue::get(call.getType()), value, 0),
      b.CreateIsNotNull(b.CreateLShr(both, 32)), 1);
}

/// Returns what stands for `llvm.nvvm.<name>`, or null if it is unknown.
static Value *emulateNVVM(IRBuilder<> &b, StringRef name, CallInst &call,
                          unsigned site, Kernel &kernel) {
  if (name.consume_front("read.ptx.sreg."))
    return readRegister(b, name);
  if (name == "rcp.approx.ftz.f")
    return b.CreateFDiv(ConstantFP::get(call.getType(), 1), call.getOperand(0));
  kernel.synchronizes = true;
  if (name.consume_front("shfl.sync."))
    return shuffle(b, name, call);
  if (name == "barrier.cta.sync.aligned.all")
    return callHook(b, hooks::barrier, b.getVoidTy(), b.getInt32(site));
  return nullptr;
}

/// Adds to the second operand of `call` the bits that its first one has for the
/// lanes below this one, in the half of the wave from lane `first` on.
static Value *countLanesBelow(IRBuilder<> &b, CallInst &call, unsigned first) {
  Value *lane = b.CreateZExt(readRegister(b, "laneid"), b.getInt64Ty());
  Value *below = b.CreateSub(b.CreateShl(b.getInt64(1), lane), b.getInt64(1));
  Value *half = b.CreateTrunc(b.CreateLShr(below, first), b.getInt32Ty());
  return b.CreateAdd(
      call.getArgOperand(1),
      b.CreateUnaryIntrinsic(Intrinsic::ctpop,
                             b.CreateAnd(half, call.getArgOperand(0))));
}

/// Returns what stands for `llvm.amdgcn.<name>`, or null if it is unknown.
static Value *emulateAMDGCN(IRBuilder<> &b, StringRef name, CallInst &call,
                            unsigned site, Kernel &kernel) {
  if (name.consume_front("workitem.id"))
    return readRegister(b, ("tid" + name).str());
  if (name.consume_front("workgroup.id"))
    return readRegister(b, ("ctaid" + name).str());
  if (name.consume_front("mbcnt."))
    return countLanesBelow(b, call, name == "lo" ? 0 : 32);
  kernel.synchronizes = true;
  if (name == "ds.bpermute")
    return callHook(b, hooks::permute, b.getInt32Ty(),
                    {call.getArgOperand(0), call.getArgOperand(1)});
  if (name == "s.barrier")
    return callHook(b, hooks::barrier, b.getVoidTy(), b.getInt32(site));
  return nullptr;
}

static Error replaceIntrinsic(IntrinsicInst &call, unsigned site,
                              Kernel &kernel) {
  StringRef fullName = call.getCalledFunction()->getName(), name = fullName;
  IRBuilder<> b(&call);
  Value *result = nullptr;
  if (name.consume_front("llvm.nvvm."))
    result = emulateNVVM(b, name, call, site, kernel);
  else if (name.consume_front("llvm.amdgcn."))
    result = emulateAMDGCN(b, name, call, site, kernel);
  else
    return Error::success();
  if (!result)
    return createStringError("the emulator does not know " + fullName);
  call.replaceAllUsesWith(result);
  call.eraseFromParent();
  return Error::success();
}

/// Reads what the attributes of `function` say of its launches and its chip.
static void readLimits(Function &function, Kernel &kernel) {
  auto get = [&](StringRef name) {
    return function.getFnAttribute(name).getValueAsString();
  };
  StringRef maxThreads = get("nvvm.maxntid").split(',').first;
  if (function.getCallingConv() == CallingConv::AMDGPU_KERNEL) {
    maxThreads = get("amdgpu-flat-work-group-size").split(',').second;
    kernel.warpSize = get("target-features") == "+wavefrontsize64" ? 64 : 32;
    kernel.maxSharedBytes = uint64_t{64} * 1024;
    function.removeFnAttr("target-features");
  }
  if (maxThreads.getAsInteger(10, kernel.maxBlockSize))
    kernel.maxBlockSize = kMaxBlockSize;
}

/// Renames a function of libdevice or of AMD's OCML to the C library's.
static void callLibmInstead(Function &callee) {
  StringRef name = callee.getName();
  if (name.consume_front("__nv_")) {
    callee.setName(name.str());
  } else if (name.consume_front("__ocml_")) {
    auto [base, type] = name.rsplit('_');
    callee.setName((base == "pown" ? "powi" : base.str()) +
                   (type == "f32" ? "f" : ""));
  }
}

static void createEntry(Function &function) {
  IRBuilder<> b(function.getContext());
  Function *entry = Function::Create(
      FunctionType::get(b.getVoidTy(), b.getPtrTy(), /*isVarArg=*/false),
      Function::ExternalLinkage, kEntryName, function.getParent());
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", entry));
  SmallVector<Value *> arguments;
  for (Argument &argument : function.args()) {
    Value *slot = b.CreateConstGEP1_32(b.getPtrTy(), entry->getArg(0),
                                       argument.getArgNo());
    arguments.push_back(
        b.CreateLoad(argument.getType(), b.CreateLoad(b.getPtrTy(), slot)));
  }
  b.CreateCall(&function, arguments);
  b.CreateRetVoid();
}

Error emulator::retarget(Module &module, StringRef name, Kernel &kernel) {
  Function *function = module.getFunction(name);
  if (!function || !function->hasKernelCallingConv())
    return createStringError("the image has no such kernel");
  for (Function &other : module)
    if (&other != function && other.hasKernelCallingConv())
      other.deleteBody();
  if (Error error = module.materializeAll())
    return error;
  if (Error error = simplify(module))
    return error;

  readLimits(*function, kernel);
  function->setCallingConv(CallingConv::C);
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == kSharedSpace)
      kernel.sharedBytes +=
          module.getDataLayout().getTypeAllocSize(variable.getValueType());
  for (Function &callee : module)
    if (callee.isDeclaration())
      callLibmInstead(callee);

  unsigned site = 0;
  for (Instruction &inst : make_early_inc_range(instructions(*function))) {
    if (auto *load = dyn_cast<LoadInst>(&inst))
      checkAccess(*load, load->getType(), kernel);
    else if (auto *store = dyn_cast<StoreInst>(&inst))
      checkAccess(*store, store->getValueOperand()->getType(), kernel);
    else if (auto *atomic = dyn_cast<AtomicRMWInst>(&inst))
      checkAccess(*atomic, atomic->getType(), kernel);
    else if (auto *call = dyn_cast<IntrinsicInst>(&inst))
      if (Error error = replaceIntrinsic(*call, site++, kernel))
        return error;
  }
  createEntry(*function);
  return Error::success();
}
