//===- Passes.td - Passes of the CUDA back end -------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_PASSES_TD
#define POOLING_CODEGEN_GPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def MapLoopsToLaunchesPass
    : Pass<"pooling-map-loops-to-launches", "::mlir::func::FuncOp"> {
  let summary = "Moves every access to a buffer into a gpu.launch";
  let description = [{
    Buffers live on the device, so the host may not touch them. A top-level
    `scf.parallel` becomes a launch of one thread for each iteration, with the
    last dimension on adjacent threads. Any other access runs in a launch of one
    thread, together with the ops that use what it reads.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::gpu::GPUDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def OutlineKernelsPass : Pass<"pooling-outline-kernels", "::mlir::ModuleOp"> {
  let summary = "Outlines all launches into one gpu.module";
  let description = [{
    Constants and views are computed in the kernel, and constant tables move
    into the device module. A kernel so takes only buffers of static shape,
    which become bare pointers, and the scalars that are not known until the
    call. The buffers are `noalias`, as the calling convention promises.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::gpu::GPUDialect", "::mlir::memref::MemRefDialect"
  ];
}

def AlignKernelsPass : Pass<"pooling-align-kernels", "::mlir::ModuleOp"> {
  let summary = "Gives vector accesses their natural alignment, up to 16 bytes";
  let description = [{
    Tiling places every vector access of a kernel at a multiple of its size, or
    of 16 bytes, from the start of its buffer. This pass records that on the
    accesses, so that each becomes one instruction.

    It holds only for buffers that start at a multiple of 16 bytes. For others
    the host launches a copy of the kernel that does the same arithmetic and
    accesses single elements.
  }];
  let options = [
    Option<"assumeAligned", "assume-aligned", "bool", "false",
           "Leave out the copies: the caller aligns every buffer to 16 bytes">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def PackByteExtremaPass
    : Pass<"pooling-pack-byte-extrema", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Computes maxima and minima of bytes on pairs of 16-bit lanes";
  let description = [{
    No chip compares packed bytes, but sm_90 compares two 16-bit integers at
    once. The high byte of their maximum is the maximum of their high bytes,
    whatever the low ones hold. So odd bytes are compared where they lie, even
    ones after a shift, and a chain of maxima joins the two only at its end.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::vector::VectorDialect"
  ];
}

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
    compiles for later ones. Without a CUDA toolkit the image is `ptx` instead,
    which is written for the oldest of the chips. `bitcode` is the LLVM IR that
    both come from, and is what the emulator runs.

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

def ConvertLaunchesToCallsPass
    : Pass<"pooling-convert-launches-to-calls", "::mlir::ModuleOp"> {
  let summary = "Replaces each gpu.launch_func by a call of the launch hook";
  let description = [{
    The image of each `gpu.binary` becomes a constant. An empty grid is skipped,
    and a launch that fails ends the function with its status. Structured
    control flow must have been lowered.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::memref::MemRefDialect"
  ];
}

#endif // POOLING_CODEGEN_GPU_PASSES_TD
