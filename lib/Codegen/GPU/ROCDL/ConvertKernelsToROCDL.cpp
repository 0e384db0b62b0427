//===- ConvertKernelsToROCDL.cpp - Lowers kernels for AMD GPUs ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/KernelsToLLVM.h"
#include "pooling/Codegen/GPU/ROCDL/Chips.h"
#include "pooling/Codegen/GPU/ROCDL/Passes.h"
#include "pooling/Runtime/LaunchLimits.h"

#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CONVERTKERNELSTOROCDLPASS
#include "pooling/Codegen/GPU/ROCDL/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static void addROCDLConversions(LLVMTypeConverter &converter,
                                RewritePatternSet &patterns) {
  amdgpu::populateCommonGPUTypeAndAttributeConversions(converter);
  // The oldest chip, so that the result suits them all.
  populateGpuToROCDLConversionPatterns(
      converter, patterns, gpu::amd::Runtime::HIP, amdgpu::Chipset(9, 0, 0));
}

/// Makes `op` give a pointer into `space`, where it gives a flat one now.
static void moveToAddressSpace(Operation *op, unsigned space) {
  Value pointer = op->getResult(0);
  auto flat = LLVM::LLVMPointerType::get(op->getContext());
  if (pointer.getType() != flat)
    return;
  OpBuilder b(op->getContext());
  b.setInsertionPointAfter(op);
  pointer.setType(LLVM::LLVMPointerType::get(op->getContext(), space));
  auto cast = LLVM::AddrSpaceCastOp::create(b, op->getLoc(), flat, pointer);
  pointer.replaceAllUsesExcept(cast, cast);
}

/// The back end places no variable in the flat address space.
static void placeVariable(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([](LLVM::GlobalOp table) {
        if (table.getAddrSpace() == llvm::AMDGPUAS::FLAT_ADDRESS)
          table.setAddrSpace(llvm::AMDGPUAS::GLOBAL_ADDRESS);
      })
      .Case([](LLVM::AddressOfOp address) {
        moveToAddressSpace(address, llvm::AMDGPUAS::GLOBAL_ADDRESS);
      })
      .Case([](LLVM::AllocaOp array) {
        moveToAddressSpace(array, llvm::AMDGPUAS::PRIVATE_ADDRESS);
      });
}

/// The back end would otherwise allow for 256 threads, and HIP refuse more.
static void stateBlockSize(LLVM::LLVMFuncOp function) {
  auto *rocdl = function.getContext()->getLoadedDialect<ROCDL::ROCDLDialect>();
  if (!rocdl->getKernelAttrHelper().isAttrPresent(function))
    return;
  int32_t least = 1, most = kMaxBlockSize;
  if (DenseI32ArrayAttr sizes =
          rocdl->getReqdWorkGroupSizeAttrHelper().getAttr(function))
    least = most = llvm::product_of(sizes.asArrayRef());
  rocdl->getFlatWorkGroupSizeAttrHelper().setAttr(
      function,
      StringAttr::get(function.getContext(), Twine(least) + "," + Twine(most)));
}

namespace {
struct ConvertKernelsToROCDL
    : pooling::impl::ConvertKernelsToROCDLPassBase<ConvertKernelsToROCDL> {
  using Base::Base;

  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    llvm::Expected<SmallVector<AMDChip>> targets = findAMDChips(chips);
    if (!targets) {
      emitError(module.getLoc(), toString(targets.takeError()));
      return signalPassFailure();
    }
    if (failed(convertKernelsToLLVM(module, getNarrowest(*targets).waveSize,
                                    ROCDL::ROCDLDialect::getDialectNamespace(),
                                    addROCDLConversions)))
      return signalPassFailure();
    module.walk(placeVariable);
    module.walk(stateBlockSize);
  }
};
} // namespace
