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

def DecomposePass : Pass<"pooling-decompose", "::mlir::ModuleOp"> {
  let summary = "Rewrites the ops that bufferisation or LLVM lowering lack";
  let description = [{
    Replaces `linalg.softmax`, `pack`, `unpack`, `math.clampf` and a dynamic
    `tensor.reshape` by simpler ops, and drops the empty inputs of a
    `tensor.concat`. A splat constant of over 2^20 elements becomes a
    `linalg.fill`, since a global would spell out every element.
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
    Each allocation in `scf` control flow becomes one before it, which all
    iterations share. A buffer that a loop carries is copied into an allocation
    of its own, and only its sizes are carried. Control flow that allocates
    nothing passes on its buffers themselves.

    A twin of the control flow, which touches no buffer, finds the greatest
    size of each allocation and runs the assertions on sizes. The shape function
    can so do both before the call.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"
  ];
}

def GuardAccessesPass
    : Pass<"pooling-guard-accesses", "::mlir::func::FuncOp"> {
  let summary = "Skips and reports what data would make fault";
  let description = [{
    Outside the nests of pools, a load or store that may leave its buffer, and
    an integer division that may trap, goes into an `scf.if`. The other side
    gives 0 and holds a `cf.assert`, which will report a bad index.

    An assertion that is still in a region depends on data, as that of a slice
    at an offset read from a tensor does, or data decides whether it runs. It
    guards all accesses after it there, and those to a view that leaves there.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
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
