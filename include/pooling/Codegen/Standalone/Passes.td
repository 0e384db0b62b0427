//===- Passes.td - Passes for code around pools ------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_STANDALONE_PASSES_TD
#define POOLING_CODEGEN_STANDALONE_PASSES_TD

include "mlir/Pass/PassBase.td"

def StructureControlFlowPass
    : Pass<"pooling-structure-control-flow", "::mlir::ModuleOp"> {
  let summary = "Turns the control flow around tensors into scf, and inlines";
  let description = [{
    Lifts `cf` branches, lowers affine loops and branches that hold tensors, and
    makes an `scf.if` of an `arith.select` between whole tensors. Then inlines
    every call that is neither recursive nor external, `no_inline` or not, since
    a kernel's workspace must cover all that it calls.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect"
  ];
}

def AddVariantsPass : Pass<"pooling-add-variants", "::mlir::ModuleOp"> {
  let summary = "Copies a function for dynamic sizes that turn out to be small";
  let description = [{
    The schedule for a dynamic size suits a large one. So on a CPU, a public
    function with a few pools gets variants for the argument that its first
    dynamic pool reads:

    | That pool has | A variant takes |
    |---|---|
    | sliding windows, with channels last | 3 channels as a static size, and for small windows 1, 4 or 2 |
    | sliding windows along its rows | small planes, and says so in `pooling.short_row` |
    | tables along its rows | short windows, whose longest length becomes static |

    Each states the sizes that it accepts in its type or by a `cf.assert`. The
    function lists its variants in `pooling.variants`, and its entry points try
    them in that order. A function that already has such a list, even an empty
    one, or that holds a schedule, is left alone.
  }];
  let statistics = [Statistic<"numVariants", "num-variants", "Variants added">];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::tensor::TensorDialect"
  ];
}

def DecomposePass : Pass<"pooling-decompose", "::mlir::ModuleOp"> {
  let summary = "Rewrites the ops that bufferisation or LLVM lowering lack";
  let description = [{
    Replaces `linalg.softmax`, `pack`, `unpack`, `math.clampf` and a dynamic
    `tensor.reshape` by simpler ops, and drops the empty inputs of a
    `tensor.concat`. A splat constant of over 2^20 elements becomes a
    `linalg.fill`, since a global would spell out every element. An
    `arith.truncf` that does not round to the nearest even is an error.

    In the bodies of linalg ops, `math.exp`, `log`, `tanh`, `erf` and `powf`
    become the same inline arithmetic as in a pool's tiles.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::math::MathDialect",
    "::mlir::tensor::TensorDialect"
  ];
}

def HoistFromControlFlowPass
    : Pass<"pooling-hoist-from-control-flow", "::mlir::func::FuncOp"> {
  let summary = "Moves allocations and size checks out of loops and branches";
  let description = [{
    Each allocation in an `scf` loop or branch moves before the outermost one,
    and all iterations reuse it. If that op allocates, each loop-carried buffer
    is copied into an allocation of its own, and only its sizes are carried.
    Otherwise buffers are forwarded without a copy.

    A dry run, which is a copy of the control flow that computes only sizes,
    finds the largest size of each allocation and evaluates the assertions on
    sizes. The shape function can then do both before the call.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"
  ];
}

def GuardAccessesPass
    : Pass<"pooling-guard-accesses", "::mlir::func::FuncOp"> {
  let summary = "Guards the accesses and divisions that data can make invalid";
  let description = [{
    A load or store with `pooling.needs_guard` that may be out of bounds, and an
    integer division that may trap, moves into an `scf.if`. The else branch
    yields 0 and holds a `cf.assert`, which later reports a bad index.

    An assertion that is still inside a region could not be hoisted, because data
    decides its condition or whether it runs. The accesses that follow it in its
    region then run only if it holds. So do the accesses to any view that the
    region yields.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::complex::ComplexDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"
  ];
}

def VectorizeTransposesPass
    : Pass<"pooling-vectorize-transposes", "::mlir::func::FuncOp"> {
  let summary = "Transposes dense buffers in square blocks of vectors";
  let description = [{
    A large `linalg.transpose` that moves the innermost dimension becomes loops
    over blocks, which a CPU loads, shuffles and stores as vectors. Dimensions
    that stay neighbours count as one. With dynamic sizes, the op remains for
    buffers that are small, or narrower than a block.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

def LowerToParallelLoopsPass
    : Pass<"pooling-lower-to-parallel-loops", "::mlir::func::FuncOp"> {
  let summary = "Turns each linalg op and copy into one scf.parallel";
  let description = [{
    All parallel loops of an op go into the `scf.parallel`, and its reduction
    loops, in their order, inside it. An op without parallel loops gets an
    `scf.parallel` of one iteration, so that a target has one form to map.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

#endif // POOLING_CODEGEN_STANDALONE_PASSES_TD
