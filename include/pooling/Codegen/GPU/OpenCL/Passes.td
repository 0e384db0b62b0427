//===- Passes.td - Passes for OpenCL devices ---------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_OPENCL_PASSES_TD
#define POOLING_CODEGEN_GPU_OPENCL_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizeForOpenCLPass
    : Pass<"pooling-legalize-for-opencl", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Prepares kernels for their translation to OpenCL C";
  let description = [{
    Expands the ops that OpenCL C has no form for, such as rounded divisions,
    reductions of a vector and arithmetic on `i1`. Marks each kernel whose
    `index` is proven to need only 32 bits.

    The [target](schedule.md#targetattr) around the `gpu.module` becomes that
    module's own, or a generic device if there is none. Upstream's
    `--gpu-module-to-binary` then checks the kernels against the target's limits,
    and gives a `gpu.binary` of their source text.

    Affine ops and subviews must have been lowered, and `f16` and `bf16` emulated.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::pooling::PoolingCodegenDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

#endif // POOLING_CODEGEN_GPU_OPENCL_PASSES_TD
