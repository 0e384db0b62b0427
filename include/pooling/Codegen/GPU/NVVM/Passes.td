//===- Passes.td - Passes for NVIDIA GPUs ------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_NVVM_PASSES_TD
#define POOLING_CODEGEN_GPU_NVVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ExpandCountDivisionsPass
    : Pass<"pooling-expand-count-divisions", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Divides by tap counts through a reciprocal and a correction";
  let description = [{
    A GPU divides two `f32` with about ten instructions, among them a call that
    rare operands take. A divisor that is known to be a positive integer needs
    no call, and its reciprocal serves all lanes, which leaves four each.

    The quotient is still correctly rounded, except that a subnormal one halfway
    between two floats may go to the odd one.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
    "::mlir::NVVM::NVVMDialect", "::mlir::vector::VectorDialect"
  ];
}

def ConvertKernelsToNVVMPass
    : Pass<"pooling-convert-kernels-to-nvvm", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Lowers kernels to the LLVM and NVVM dialects";
  let description = [{
    Differs from `--convert-gpu-to-nvvm` in what a pooling kernel needs:

    - `index` has 32 bits in each kernel where that is proven to give the same
      results, and 64 in the others.
    - The constant part of each address is added last, so that the taps of a
      window share one base register.
    - Only ops that have no instruction call libdevice. Maxima of `f16` and
      `bf16` vectors stay packed.
    - `gpu.shuffle` takes integers and floats of any width, and vectors of them.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::NVVM::NVVMDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect"
  ];
}

def SerializeKernelsPass
    : Pass<"pooling-serialize-kernels", "::mlir::ModuleOp"> {
  let summary = "Compiles each gpu.module to a gpu.binary with one image";
  let description = [{
    A `fatbin` holds machine code for each of the chips, and PTX that the driver
    compiles for later ones. Without a CUDA toolkit that knows these chips, the
    image is `ptx` instead, which is written for the oldest of them. `bitcode` is
    the LLVM IR that both come from, and is what the emulator runs.

    The toolkit is the one that `CUDA_ROOT`, `CUDA_HOME` or `CUDA_PATH` names,
    or else the one whose `ptxas` is on the `PATH`.
  }];
  let options = [
    ListOption<"chips", "chips", "std::string",
               "The chips to compile for (default: sm_75,sm_80,sm_90)">,
    Option<"format", "format", "::mlir::pooling::ImageFormat",
           "::mlir::pooling::ImageFormat::Fatbin", "The kind of image",
           "::mlir::pooling::getImageFormatValues()">
  ];
  let dependentDialects = ["::mlir::NVVM::NVVMDialect"];
}

#endif // POOLING_CODEGEN_GPU_NVVM_PASSES_TD
