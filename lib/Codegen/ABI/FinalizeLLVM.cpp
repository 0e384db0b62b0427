//===- FinalizeLLVM.cpp - Check and annotate the LLVM dialect -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_FINALIZELLVMPASS
#include "pooling/Codegen/ABI/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;

/// Returns an op that has not been converted, if there is one. Casts surround
/// such an op, and are blamed only when there is nothing else.
static Operation *findUnconvertedOp(ModuleOp module) {
  Operation *found = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa_and_present<LLVM::LLVMDialect>(op->getDialect()) &&
        (!found || isa<UnrealizedConversionCastOp>(found)))
      found = op;
  });
  return found;
}

/// Returns whether all uses of `address` access the memory there. Those of a
/// masked access do not, so it may start outside its buffer.
static bool isOnlyAccessed(Value address) {
  return llvm::all_of(address.getUsers(), [&](Operation *user) {
    auto store = dyn_cast<LLVM::StoreOp>(user);
    return (isa<LLVM::LoadOp>(user) || (store && store.getAddr() == address));
  });
}

/// Renames what LLVM would take for an intrinsic, such as all that belongs to
/// a function called `llvm`.
static LogicalResult avoidIntrinsicNames(ModuleOp module) {
  SymbolTable symbols(module);
  for (auto symbol : module.getOps<SymbolOpInterface>())
    if (symbol.getName().starts_with("llvm.") && !symbol.isDeclaration() &&
        failed(symbols.rename(symbol, ("." + symbol.getName()).str())))
      return symbol.emitError("cannot be renamed");
  return success();
}

namespace {
struct FinalizeLLVMPass
    : pooling::impl::FinalizeLLVMPassBase<FinalizeLLVMPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (Operation *op = findUnconvertedOp(module)) {
      op->emitOpError("cannot be compiled for this target");
      return signalPassFailure();
    }
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (!function.isExternal())
        function.setLinkage(LLVM::Linkage::Internal);
    if (failed(avoidIntrinsicNames(module)))
      return signalPassFailure();
    module.walk([](LLVM::GEPOp address) {
      if (isOnlyAccessed(address))
        address.setNoWrapFlags(address.getNoWrapFlags() |
                               LLVM::GEPNoWrapFlags::inbounds);
    });
  }
};
} // namespace
