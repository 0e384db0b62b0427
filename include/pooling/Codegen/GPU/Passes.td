//===- Passes.td - Passes for any GPU ----------------------*- tablegen -*-===//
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

def PackByteExtremaPass
    : Pass<"pooling-pack-byte-extrema", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Computes maxima and minima of bytes on pairs of 16-bit lanes";
  let description = [{
    No chip compares packed bytes, but sm_90 and AMD's compare two 16-bit
    integers at once. The high byte of their maximum is the maximum of their
    high bytes, whatever the low ones hold. So odd bytes are compared where they
    lie, even ones after a shift, and a chain of maxima joins the two only at
    its end.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::vector::VectorDialect"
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
