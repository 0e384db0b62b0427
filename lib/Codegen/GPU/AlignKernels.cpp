//===- AlignKernels.cpp - Natural alignment of vector accesses ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Passes.h"
#include "pooling/Runtime/LaunchLimits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_ALIGNKERNELSPASS
#include "pooling/Codegen/GPU/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using mlir::pooling::kCudaVectorBytes;

static bool hasVectorAccess(gpu::GPUFuncOp kernel) {
  auto visit = [](Operation *op) {
    return isa<vector::LoadOp, vector::StoreOp>(op) ? WalkResult::interrupt()
                                                    : WalkResult::advance();
  };
  return kernel.walk(visit).wasInterrupted();
}

/// Aligns the accesses of `kernel` and all the buffers that it may access.
static void align(gpu::GPUFuncOp kernel, SymbolTableCollection &symbols) {
  DataLayout layout = DataLayout::closest(kernel);
  kernel.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<vector::LoadOp, vector::StoreOp>([&](auto access) {
          VectorType type = access.getVectorType();
          uint64_t bytes =
              type.getNumElements() * layout.getTypeSize(type.getElementType());
          if (!access.getAlignment())
            access.setAlignment(llvm::MinAlign(bytes, kCudaVectorBytes));
        })
        .Case([](memref::AllocaOp alloca) {
          alloca.setAlignment(kCudaVectorBytes);
        })
        .Case([&](memref::GetGlobalOp table) {
          symbols
              .lookupNearestSymbolFrom<memref::GlobalOp>(table,
                                                         table.getNameAttr())
              .setAlignment(kCudaVectorBytes);
        });
  });

  Builder b(kernel.getContext());
  StringAttr name = b.getStringAttr(LLVM::LLVMDialect::getAlignAttrName());
  Attribute widest = b.getI64IntegerAttr(kCudaVectorBytes);
  for (unsigned index : llvm::seq(kernel.getNumWorkgroupAttributions()))
    kernel.setWorkgroupAttributionAttr(index, name, widest);
  for (unsigned index : llvm::seq(kernel.getNumPrivateAttributions()))
    kernel.setPrivateAttributionAttr(index, name, widest);
}

/// Makes `launch` start `fallback` instead unless all its buffers are aligned.
static void fallBackIfUnaligned(gpu::LaunchFuncOp launch,
                                gpu::GPUFuncOp fallback) {
  ImplicitLocOpBuilder b(launch.getLoc(), launch);
  Value zero = arith::ConstantIndexOp::create(b, 0);
  Value addresses = zero;
  for (Value operand : launch.getKernelOperands())
    if (isa<MemRefType>(operand.getType()))
      addresses = b.createOrFold<arith::OrIOp>(
          memref::ExtractAlignedPointerAsIndexOp::create(b, operand),
          addresses);
  Value remainder = arith::RemUIOp::create(
      b, addresses, arith::ConstantIndexOp::create(b, kCudaVectorBytes));
  auto choice = scf::IfOp::create(
      b, arith::CmpIOp::create(b, arith::CmpIPredicate::eq, remainder, zero),
      /*withElseRegion=*/true);

  launch->moveBefore(choice.thenYield());
  cast<gpu::LaunchFuncOp>(choice.getElseBodyBuilder().clone(*launch))
      .setKernelAttr(SymbolRefAttr::get(launch.getKernelModuleName(),
                                        FlatSymbolRefAttr::get(fallback)));
}

namespace {
struct AlignKernels : pooling::impl::AlignKernelsPassBase<AlignKernels> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<gpu::LaunchFuncOp> launches;
    getOperation().walk(
        [&](gpu::LaunchFuncOp launch) { launches.push_back(launch); });

    SymbolTableCollection symbols;
    for (gpu::LaunchFuncOp launch : launches) {
      auto kernel = symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
          launch, launch.getKernel());
      if (!kernel || !hasVectorAccess(kernel))
        continue;
      if (!assumeAligned) {
        gpu::GPUFuncOp fallback = kernel.clone();
        fallback.setName((kernel.getName() + "_unaligned").str());
        fallback.walk([](Operation *op) {
          TypeSwitch<Operation *>(op).Case<vector::LoadOp, vector::StoreOp>(
              [](auto access) { access.setAlignment(std::nullopt); });
        });
        symbols.getSymbolTable(kernel->getParentOp()).insert(fallback);
        fallBackIfUnaligned(launch, fallback);
      }
      align(kernel, symbols);
    }
  }
};
} // namespace
