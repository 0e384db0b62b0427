//===- Passes.td - Passes for AMD GPUs ---------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_ROCDL_PASSES_TD
#define POOLING_CODEGEN_GPU_ROCDL_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertKernelsToROCDLPass
    : Pass<"pooling-convert-kernels-to-rocdl", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Lowers kernels to the LLVM and ROCDL dialects";
  let description = [{
    Differs from `--convert-gpu-to-rocdl` as
    `--pooling-convert-kernels-to-nvvm` does from its counterpart. It also puts
    constant tables and private arrays in their own address spaces. The result
    suits every one of the chips.
  }];
  let options = [
    ListOption<"chips", "chips", "std::string",
               "The chips to compile for (default: gfx90a,gfx942,gfx1100)">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::ROCDL::ROCDLDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect"
  ];
}

def AssembleCodeObjectsPass
    : Pass<"pooling-assemble-code-objects", "::mlir::ModuleOp"> {
  let summary = "Compiles each gpu.module to a gpu.binary for AMD GPUs";
  let description = [{
    The image is a code object, or for several chips an offload bundle with one
    for each. It also holds the kernel through which the runtime reports a bad
    index.

    The linker is `ld.lld`, from the `PATH` or else from ROCm. A kernel that
    calls ROCm's device library needs `amdgcn/bitcode/ocml.bc` too. ROCm is in
    the folder that `ROCM_PATH` names, or else in `/opt/rocm`.
  }];
  let options = [
    ListOption<"chips", "chips", "std::string",
               "The chips to compile for (default: gfx90a,gfx942,gfx1100)">,
    Option<"forEmulator", "for-emulator", "bool", "false",
           "Keep the LLVM IR for the first chip, which the emulator runs">
  ];
  let dependentDialects = ["::mlir::ROCDL::ROCDLDialect"];
}

#endif // POOLING_CODEGEN_GPU_ROCDL_PASSES_TD
