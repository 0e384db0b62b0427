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

/// Returns whether `address` is used only by plain loads and stores. The
/// address of a masked access may lie outside its buffer, and so is not
/// `inbounds`.
static bool isOnlyAccessed(Value address) {
  return llvm::all_of(address.getUsers(), [&](Operation *user) {
    auto store = dyn_cast<LLVM::StoreOp>(user);
    return (isa<LLVM::LoadOp>(user) || (store && store.getAddr() == address));
  });
}

/// Renames the symbols that LLVM would take for intrinsics. A user's function
/// `@llvm` has the shape function `@llvm.shapes`, for one.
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
