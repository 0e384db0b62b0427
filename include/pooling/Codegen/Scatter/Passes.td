//===- Passes.td - Passes for unpool and max gradients -----*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SCATTER_PASSES_TD
#define POOLING_CODEGEN_SCATTER_PASSES_TD

include "mlir/Pass/PassBase.td"

def ScatterByRegionPass : Pass<"pooling-scatter-by-region"> {
  let summary = "On a CPU, turns the gathers of unpool and max gradients into scatters";
  let description = [{
    Replaces each `linalg.generic` that has the attribute `pooling.scatter` by a
    parallel loop over regions of its result. One thread clears a region, and
    then stores or adds the values whose indices name it, so it needs no atomics.
    A gradient's loop also takes over the check of its indices.

    A GPU has too many threads for that, and keeps the gathers. The pass removes
    the attribute on every target.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect", "::mlir::vector::VectorDialect"
  ];
}

#endif // POOLING_CODEGEN_SCATTER_PASSES_TD
