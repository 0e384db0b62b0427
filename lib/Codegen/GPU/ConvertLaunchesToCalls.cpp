//===- ConvertLaunchesToCalls.cpp - Launches to calls of the launch hook --===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Runtime.h"
#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/GPU/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/SymbolTable.h"

#include <cstddef>

namespace mlir::pooling {
#define GEN_PASS_DEF_CONVERTLAUNCHESTOCALLSPASS
#include "pooling/Codegen/GPU/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Creates a constant that holds `bytes` and a final zero, outside any module.
static LLVM::GlobalOp createBytes(Location loc, const Twine &name,
                                  StringRef bytes, uint64_t alignment = 1) {
  OpBuilder b(loc.getContext());
  return LLVM::GlobalOp::create(
      b, loc, LLVM::LLVMArrayType::get(b.getI8Type(), bytes.size() + 1),
      /*isConstant=*/true, LLVM::Linkage::Private, name.str(),
      b.getStringAttr(bytes.str() + '\0'), alignment);
}

/// Returns `operand` with the size that the kernel's argument has.
static Value convertArgument(ImplicitLocOpBuilder &b, Value operand) {
  if (isa<MemRefType>(operand.getType()))
    operand = memref::ExtractAlignedPointerAsIndexOp::create(b, operand);
  if (operand.getType().isIndex())
    return arith::IndexCastOp::create(b, b.getI64Type(), operand);
  return operand;
}

/// Stores the operands of `launch`, and returns an array of their addresses.
static Value packArguments(ImplicitLocOpBuilder &b, gpu::LaunchFuncOp launch) {
  Type pointer = LLVM::LLVMPointerType::get(b.getContext());
  auto allocate = [&](Type type, int64_t count) -> Value {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(&launch->getParentRegion()->front());
    return LLVM::AllocaOp::create(
        b, pointer, type, LLVM::ConstantOp::create(b, b.getI32Type(), count));
  };
  Value addresses = allocate(pointer, launch.getNumKernelOperands());
  for (auto [index, operand] : llvm::enumerate(launch.getKernelOperands())) {
    Value argument = convertArgument(b, operand);
    Value slot = allocate(argument.getType(), 1);
    LLVM::StoreOp::create(b, argument, slot);
    LLVM::StoreOp::create(
        b, slot,
        LLVM::GEPOp::create(b, pointer, pointer, addresses,
                            LLVM::GEPArg(static_cast<int32_t>(index))));
  }
  return addresses;
}

static LogicalResult convertLaunch(gpu::LaunchFuncOp launch,
                                   SymbolTable &symbols) {
  auto function = dyn_cast<func::FuncOp>(launch->getParentOp());
  if (!function || !isKernel(function))
    return launch.emitOpError(
        "must lie directly in a function that follows the calling convention");
  if (!llvm::all_of(
          ArrayRef<Value>{launch.getGridSizeY(), launch.getGridSizeZ(),
                          launch.getBlockSizeY(), launch.getBlockSizeZ()},
          [](Value size) { return isOneInteger(size); }))
    return launch.emitOpError("must have a one-dimensional grid and block");
  auto image = symbols.lookup<LLVM::GlobalOp>(launch.getKernelModuleName());
  if (!image)
    return launch.emitOpError("names a module that has not been serialized");
  StringRef kernel = launch.getKernelName();
  LLVM::GlobalOp name = createBytes(launch.getLoc(), kernel + ".name", kernel);
  symbols.insert(name);

  Block *before = launch->getBlock();
  Block *during = before->splitBlock(launch);
  Block *after = during->splitBlock(launch->getNextNode());
  auto b = ImplicitLocOpBuilder::atBlockEnd(launch.getLoc(), before);
  Value isEmpty =
      arith::CmpIOp::create(b, arith::CmpIPredicate::eq, launch.getGridSizeX(),
                            arith::ConstantIndexOp::create(b, 0));
  cf::CondBranchOp::create(b, isEmpty, after, during);

  b.setInsertionPointToEnd(during);
  b.setInsertionPoint(cf::BranchOp::create(b, after));
  Value status = createHookCall(
      b, b.getLoc(), offsetof(PoolingContext, launch),
      {LLVM::AddressOfOp::create(b, image), LLVM::AddressOfOp::create(b, name),
       arith::IndexCastOp::create(b, b.getI64Type(), launch.getGridSizeX()),
       arith::IndexCastOp::create(b, b.getI32Type(), launch.getBlockSizeX()),
       packArguments(b, launch)},
      b.getI32Type());
  createReturnIfFailed(b, b.getLoc(), status);
  launch.erase();
  return success();
}

namespace {
struct ConvertLaunchesToCalls
    : pooling::impl::ConvertLaunchesToCallsPassBase<ConvertLaunchesToCalls> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    for (gpu::BinaryOp binary :
         llvm::to_vector(module.getOps<gpu::BinaryOp>())) {
      // The driver reads the header of a fatbin as 64-bit words.
      LLVM::GlobalOp image =
          createBytes(binary.getLoc(), binary.getName(),
                      cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject(),
                      alignof(uint64_t));
      symbols.erase(binary);
      symbols.insert(image);
    }
    module->removeAttr(gpu::GPUDialect::getContainerModuleAttrName());

    SmallVector<gpu::LaunchFuncOp> launches;
    module.walk([&](gpu::LaunchFuncOp launch) { launches.push_back(launch); });
    for (gpu::LaunchFuncOp launch : launches)
      if (failed(convertLaunch(launch, symbols)))
        return signalPassFailure();
  }
};
} // namespace
