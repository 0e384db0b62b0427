//===- Passes.td - Passes of the CPU back end --------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_CPU_PASSES_TD
#define POOLING_CODEGEN_CPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def OutlineTasksPass : Pass<"pooling-outline-tasks", "::mlir::ModuleOp"> {
  let summary = "Outlines a kernel's loops and spreads them over threads";
  let description = [{
    Each top-level loop of a kernel becomes a function. Its buffers are `noalias`
    pointers, and constants and views are computed inside it, so static sizes
    stay constants. Its `memref.alloca` ops move out of all loops.

    The function of a parallel loop takes a range of the flattened iterations,
    and is called through the context's `parallelFor` hook. A schedule has
    already weighed an `affine.parallel`, but an `scf.parallel` with little work
    is called directly. Affine ops are lowered on the way.

    A kernel that reports bad indices then returns its flag as a status.
  }];
  let options = [
    Option<"minParallelWork", "min-parallel-work", "int64_t", "32768",
           "The fewest innermost iterations for which an scf.parallel uses "
           "threads">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::vector::VectorDialect"
  ];
}

def EmulateNarrowFloatsPass
    : Pass<"pooling-emulate-narrow-floats", "::mlir::ModuleOp"> {
  let summary = "Computes f16 and bf16 in f32, and carries bf16 as i16";
  let description = [{
    Most CPUs cannot compute in these types, and LLVM then calls a library for
    each lane. Here each op is done in `f32` and rounded once, to nearest even,
    so results are the same on every CPU. Maxima and other exact ops are not
    rounded, and a chain of them stays in `f32`.

    Conversions of `bf16` become integer ops that keep NaNs and denormals.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

#endif // POOLING_CODEGEN_CPU_PASSES_TD
