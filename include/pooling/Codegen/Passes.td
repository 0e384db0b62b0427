//===- Passes.td - Scheduling and tiling passes ------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_PASSES_TD
#define POOLING_CODEGEN_PASSES_TD

include "mlir/Pass/PassBase.td"

def FuseElementwisePass : Pass<"pooling-fuse-elementwise", "func::FuncOp"> {
  let summary = "Make the elementwise ops around each pool a part of it";
  let description = [{
    Merges the elementwise linalg ops and broadcasts before a pool into one
    `linalg.generic`, its prologue, and those after it into its epilogue.
    Operands that hold one value become scalars. With windows from tables, the
    prologue moves into the reduction.
  }];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect", "cf::ControlFlowDialect",
    "linalg::LinalgDialect", "tensor::TensorDialect",
  ];
}

def ChooseSchedulePass : Pass<"pooling-choose-schedule", "func::FuncOp"> {
  let summary = "Attach a schedule to each pool in linalg form";
  let description = [{
    Generalises named pools, recovers each pool's windows from its linalg, and
    attaches a `#pooling_codegen.schedule` chosen from the windows, the shape
    and the target. A schedule that is already there is checked and kept. A
    reduction in none of the known forms gets a remark that says why, and
    `--remarks-filter=pooling` also reports each schedule.
  }];
  let options = [
    Option<"target", "target", "Processor", "Processor::Cpu",
           "What the kernels will run on", [{::llvm::cl::values(
             clEnumValN(Processor::Cpu, "cpu", "CPU threads"),
             clEnumValN(Processor::Cuda, "cuda", "an NVIDIA GPU"))}]>,
    Option<"vectorBits", "vector-bits", "unsigned", "256",
           "Width of the CPU's vector registers">,
    Option<"vectorRegisters", "vector-registers", "unsigned", "16",
           "Number of the CPU's vector registers">,
    Option<"nativeMaximum", "native-maximum", "bool", "false",
           "Whether the CPU has a vector maximum that propagates NaN">,
  ];
  let dependentDialects = [
    "affine::AffineDialect", "linalg::LinalgDialect", "tensor::TensorDialect",
    "PoolingCodegenDialect",
  ];
}

def TileToAffinePass : Pass<"pooling-tile-to-affine", "func::FuncOp"> {
  let summary = "Carry out schedules as tiled, vectorised affine loop nests";
  let description = [{
    Replaces the prologue, pad, fills, reduction and epilogue of each scheduled
    pool by one nest that reads the unpadded input and writes each result. On
    the CPU, tasks are an `affine.parallel` and the interior is split from the
    border. On CUDA the nest is a `gpu.launch` with a tile for each thread.
  }];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect",
    "bufferization::BufferizationDialect", "cf::ControlFlowDialect",
    "gpu::GPUDialect", "math::MathDialect", "memref::MemRefDialect",
    "scf::SCFDialect", "tensor::TensorDialect", "vector::VectorDialect",
  ];
}

#endif // POOLING_CODEGEN_PASSES_TD
