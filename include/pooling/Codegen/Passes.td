//===- Passes.td - Scheduling and tiling passes ------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_PASSES_TD
#define POOLING_CODEGEN_PASSES_TD

include "mlir/Pass/PassBase.td"

def AllReductionsOption : Option<"allReductions", "all-reductions", "bool", "false",
    "Also take reductions without a window, such as linalg.reduce, and reorder "
    "their terms">;

def AttachTargetPass : Pass<"pooling-attach-target"> {
  let summary = "Describe the target in an attribute";
  let description = [{
    Puts a [`#pooling_codegen.target`](schedule.md#targetattr) on the module,
    filled from LLVM's cost model of a CPU or from a table of GPUs. A target that
    is already there is kept, after a check that its code can run on the one that
    the options name.
  }];
  let options = [
    Option<"target", "target", "std::string", "", "cpu (the default), cuda, opencl or rocm">,
    Option<"chip", "chip", "std::string", "", "A GPU, such as sm_90, mali or gfx1100">,
    Option<"triple", "triple", "std::string", "", "The CPU's triple (default: the host's)">,
    Option<"cpu", "cpu", "std::string", "", "The CPU, such as x86-64-v3 (default: the host's)">,
    Option<"features", "features", "std::string", "", "Changes to the CPU's features, such as -avx512f">,
    Option<"vectorBits", "vector-bits", "unsigned", "0", "Describe a generic CPU with vectors of this width">,
    Option<"vectorRegisters", "vector-registers", "unsigned", "0", "Describe a generic CPU with this many vector registers">,
  ];
  let dependentDialects = ["PoolingCodegenDialect"];
}

def LiftMemRefPoolsPass : Pass<"pooling-lift-memref-pools"> {
  let summary = "Restate each pool on memrefs as one on tensors";
  let description = [{
    Replaces a linalg pool on memrefs by `bufferization.to_tensor`, the same pool
    on tensors, and `bufferization.materialize_in_destination`. A `linalg.fill` of
    its output just before it becomes its start value. `--pooling-tile=in-place`
    then reads and writes the memrefs themselves, so no tensor is left.
  }];
  let dependentDialects = [
    "bufferization::BufferizationDialect", "linalg::LinalgDialect",
    "memref::MemRefDialect", "tensor::TensorDialect",
  ];
}

def NormalizeReductionsPass : Pass<"pooling-normalize-reductions"> {
  let summary = "Restate the pools of other front ends in the known linalg forms";
  let description = [{
    Rewrites [what torch-mlir and StableHLO emit](../linalg-forms.md#forms-of-other-front-ends):

    - A gather that masks the taps past a window's end gets tables of starts and
      lengths.
    - A `tensor.extract` at sliding windows becomes an input.
    - Of several inputs under the same windows, one stays the source, and the
      body reads or computes the others.
    - A broadcast of one element that accumulators start from becomes a
      `linalg.fill`.

    An op is replaced only if the result is a pool.
  }];
  let options = [AllReductionsOption];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect", "cf::ControlFlowDialect",
    "linalg::LinalgDialect", "scf::SCFDialect", "tensor::TensorDialect",
  ];
}

def FuseElementwisePass : Pass<"pooling-fuse-elementwise"> {
  let summary = "Make the elementwise ops around each pool a part of it";
  let description = [{
    Merges the elementwise linalg ops and broadcasts before a pool into one
    `linalg.generic`, its prologue, and those after it into its epilogue.
    Operands that hold one value become scalars. With windows from tables, the
    prologue moves into the reduction. Ops that share results with no pool between
    them become one op with several results. An op before a pool whose result
    others read too stays as it is.
  }];
  let options = [AllReductionsOption];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect", "cf::ControlFlowDialect",
    "linalg::LinalgDialect", "tensor::TensorDialect",
  ];
}

def AbsorbSlicesPass : Pass<"pooling-absorb-slices"> {
  let summary = "Fold the slices that a host's tiling leaves around a pool";
  let description = [{
    Where only a `tensor.extract_slice` reads a pool's result, makes the pool
    compute just that part, so that it can write straight to the slice's
    destination. Where a pool reads a slice of a `tensor.pad`, makes that a pad of
    a slice, which needs no padded copy.
  }];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect", "tensor::TensorDialect",
  ];
}

def GroupPoolsPass : Pass<"pooling-group-pools"> {
  let summary = "Choose the pools that share a nest, and its boxes";
  let description = [{
    Puts pools that read each other or the same input, and the elementwise ops
    around them, in [a group](../groups.md) if that is estimated to be faster.
    Each member gets a [`#pooling_codegen.group`](schedule.md#groupattr) and a
    schedule. Pools that have a schedule already stay as they are.
    `--remarks-filter=pooling` reports each group, and why it ends where it does.
  }];
  let options = [AllReductionsOption];
  let statistics = [Statistic<"numGroups", "num-groups", "Groups formed">];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect", "linalg::LinalgDialect",
    "tensor::TensorDialect", "PoolingCodegenDialect",
  ];
}

def ChooseSchedulePass : Pass<"pooling-choose-schedule"> {
  let summary = "Attach a schedule to each pool in linalg form";
  let description = [{
    Recovers each pool's windows from its linalg, and attaches a
    [`#pooling_codegen.schedule`](schedule.md#scheduleattr) chosen from the
    windows, the shape and the target. A schedule that is already there is
    checked and kept. A windowed reduction in none of the known forms is left as
    it is, with a remark that says why. `--remarks-filter=pooling` also reports
    each schedule, and why it beat its rivals.

    The options describe the target only where the IR names none.
  }];
  let options = [
    Option<"processor", "target", "Processor", "Processor::Cpu",
           "What the kernels will run on", [{::llvm::cl::values(
             clEnumValN(Processor::Cpu, "cpu", "CPU threads"),
             clEnumValN(Processor::Cuda, "cuda", "an NVIDIA GPU"))}]>,
    Option<"vectorBits", "vector-bits", "unsigned", "256",
           "Width of the CPU's vector registers">,
    Option<"vectorRegisters", "vector-registers", "unsigned", "16",
           "Number of the CPU's vector registers">,
    Option<"nativeMaximum", "native-maximum", "bool", "false",
           "Whether the CPU has a vector maximum that propagates NaN">,
    AllReductionsOption,
  ];
  let statistics = [
    Statistic<"numChosen", "num-chosen", "Schedules chosen">,
    Statistic<"numRefused", "num-refused", "Reductions left to plain loops">,
  ];
  let dependentDialects = [
    "affine::AffineDialect", "linalg::LinalgDialect", "tensor::TensorDialect",
    "PoolingCodegenDialect",
  ];
}

def TilePass : Pass<"pooling-tile"> {
  let summary = "Cut each scheduled pool into affine loops over tiles";
  let description = [{
    Builds a loop nest for each pool that has a schedule, whose bodies are
    [`pooling_codegen.tile`](schedule.md#pooling_codegentile-poolingtileop) ops.
    Interior tiles are split from those at the border. With `two_passes`, the
    pool first becomes two pools, whose tiles meet in scratch memory. The
    members of a group share one nest over boxes. A result that only a
    `tensor.concat` reads is written into the concatenation's buffer.

    On a CPU the outer `affine.parallel` runs over tasks. On a GPU it runs over
    tiles or boxes, and has a `#pooling_codegen.mapping`. A loop whose bounds are
    no affine symbols is an `scf` loop instead.
  }];
  let options = [
    Option<"inPlace", "in-place", "bool", "false",
           "Read strided inputs where they lie, and write results to their "
           "destinations, instead of using dense buffers">,
  ];
  let statistics = [Statistic<"numPools", "num-pools", "Pools tiled">];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect",
    "bufferization::BufferizationDialect", "cf::ControlFlowDialect",
    "gpu::GPUDialect", "linalg::LinalgDialect", "memref::MemRefDialect",
    "scf::SCFDialect", "tensor::TensorDialect", "PoolingCodegenDialect",
  ];
}

def VectorizeTilesPass : Pass<"pooling-vectorize-tiles"> {
  let summary = "Replace each tile by vector code";
  let description = [{
    Replaces each `pooling_codegen.tile` by loads, shuffles, reductions and
    stores. The code depends on the tile op, its pool and the target, and not on
    the loops around it. Where a team of threads shares a tile, an `scf.parallel`
    reduces over its members. A tile's `math.exp`, `log`, `tanh`, `erf` and
    `powf` become inline arithmetic, so that no lane calls a library.
  }];
  let statistics = [Statistic<"numTiles", "num-tiles", "Tile ops vectorised">];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect", "math::MathDialect",
    "memref::MemRefDialect", "scf::SCFDialect", "tensor::TensorDialect",
    "vector::VectorDialect",
  ];
}

def MapTilesPass : Pass<"pooling-map-tiles"> {
  let summary = "Map loops over tiles to a GPU's blocks and threads";
  let description = [{
    Turns each loop with a `#pooling_codegen.mapping` into a `gpu.launch`. A
    team's reduction becomes 32-bit shuffles within a subgroup, and goes through
    shared memory between subgroups. Within a block, allocations become workgroup
    attributions, and barriers separate the loops and copies.

    A CPU's `affine.parallel` is left to `--pooling-outline-tasks`, or to the
    host stack.
  }];
  let statistics = [Statistic<"numLaunches", "num-launches", "Launches created">];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect", "gpu::GPUDialect",
    "memref::MemRefDialect", "scf::SCFDialect", "vector::VectorDialect",
    "PoolingCodegenDialect",
  ];
}

def OutlineScratchLoopsPass : Pass<"pooling-outline-scratch-loops"> {
  let summary = "Give a task that uses the stack a function of its own";
  let description = [{
    Moves the body of each loop that allocates a nest's scratch memory into a
    private function. Upstream's lowering of loops never frees an allocation in
    their body, so the stack would grow with every task, and its canonicaliser
    removes a `memref.alloca_scope` there.

    Run on a function, the pass cannot add another. It then saves and restores the
    stack with LLVM's intrinsics, which upstream's buffer deallocation refuses.
  }];
  let dependentDialects = [
    "func::FuncDialect", "LLVM::LLVMDialect", "memref::MemRefDialect",
  ];
}

def KeepRareLoopsRolledPass : Pass<"pooling-keep-rare-loops-rolled"> {
  let summary = "Tell LLVM not to unroll the loops of a tile's rare cases";
  let description = [{
    A tile that may have read a NaN is computed again, often by loops, in an
    `scf.if` marked `pooling.rare`. LLVM's `-O3` would unroll them, and the
    registers that this takes slow the common case by a fifth. This pass lowers
    those loops to `scf.for`, which can carry a `loop_annotation`. It does the
    same to a loop over a border's tiles whose rare case reads scratch memory:
    once that loop is unrolled, LLVM computes the rare case every time.
  }];
  let dependentDialects = [
    "arith::ArithDialect", "LLVM::LLVMDialect", "memref::MemRefDialect",
    "scf::SCFDialect", "vector::VectorDialect",
  ];
}

def DetachTargetPass : Pass<"pooling-detach-target"> {
  let summary = "Remove the target attribute";
  let description = [{
    Once tiles are vectorised and mapped, this leaves IR that upstream's tools
    can read.
  }];
}

#endif // POOLING_CODEGEN_PASSES_TD
