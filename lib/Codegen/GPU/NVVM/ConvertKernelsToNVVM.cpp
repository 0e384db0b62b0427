//===- ConvertKernelsToNVVM.cpp - Lowers kernels for NVIDIA GPUs ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/KernelsToLLVM.h"
#include "pooling/Codegen/GPU/NVVM/Passes.h"
#include "pooling/Runtime/LaunchLimits.h"

#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CONVERTKERNELSTONVVMPASS
#include "pooling/Codegen/GPU/NVVM/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static void addNVVMConversions(LLVMTypeConverter &converter,
                               RewritePatternSet &patterns) {
  configureGpuToNVVMTypeConverter(converter);
  populateGpuToNVVMConversionPatterns(converter, patterns, /*benefit=*/2);
}

namespace {
struct ConvertKernelsToNVVM
    : pooling::impl::ConvertKernelsToNVVMPassBase<ConvertKernelsToNVVM> {
  void runOnOperation() override {
    if (failed(convertKernelsToLLVM(getOperation(), kWarpSize,
                                    NVVM::NVVMDialect::getDialectNamespace(),
                                    addNVVMConversions)))
      signalPassFailure();
  }
};
} // namespace
