//===- Passes.td - Passes that implement the C ABI ---------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// These passes take a function on tensors to the calling convention of
// pooling-c/Runtime.h. After `pooling-apply-calling-convention`, each public
// function is a kernel with a shape function beside it:
//
//   func.func @f(%input: memref<?x8xf32>, %output: memref<?x4xf32>,
//                %workspace: memref<?xi8>, %context: !llvm.ptr) -> i32
//       attributes {pooling.signature = (tensor<?x8xf32>) -> tensor<?x4xf32>,
//                   pooling.shapes = @f.shapes} {
//     ...
//     return %success : i32
//   }
//   func.func private @f.shapes(%size0: index, %size1: index) -> (i32, ...)
//
// The kernel's body is one block, which holds:
// - index arithmetic, `memref.dim`, and views of the arguments: `memref.view`
//   of the workspace at multiples of 64 bytes, `memref.cast`, `subview`,
//   `expand_shape`, `collapse_shape`;
// - `memref.get_global` of constant tables;
// - the nests of `pooling-tile-to-affine`, `gpu.launch` included, untouched;
// - one `scf.parallel` for each other op on tensors, with at least one
//   induction variable, lower bounds 0, steps 1 and no reductions;
// - whatever scalar code the source had outside ops on tensors;
// - `scf` loops and branches around any of these.
//
// There is no allocation, copy, call or `cf.assert`. An assertion inside a loop
// has become a store of 1 to a `memref<i32>` at the start of the workspace,
// which an `scf.parallel` of one iteration clears first. The canonicaliser
// would inline such loops, so a device target maps them before it runs.
//
// A target then replaces the nests by calls of the context's hooks, using
// CallingConvention.h, and finishes with `buildLowerToLLVMPipeline`.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_ABI_PASSES_TD
#define POOLING_CODEGEN_ABI_PASSES_TD

include "mlir/Pass/PassBase.td"

def EraseSignednessPass : Pass<"pooling-erase-signedness", "::mlir::ModuleOp"> {
  let summary = "Records signatures, then makes all integer types signless";
  let description = [{
    Arithmetic takes only signless integers, so unsigned tensors reach it through
    casts, which would stop vectorisation. This pass keeps the type of each
    public function in `pooling.signature`, for its callers, and then removes
    the signedness and the casts.

    An unranked result that is a cast of a ranked tensor takes that tensor's type.
    The pass refuses a public function whose type the C ABI cannot describe.
  }];
}

def BufferizePass : Pass<"pooling-bufferize", "::mlir::ModuleOp"> {
  let summary = "Bufferises what tiling has left on tensors";
  let description = [{
    Runs One-Shot Bufferize with the terms of the calling convention: arguments
    and results are dense, and arguments are never written. An `scf.forall`
    becomes `scf.for`, so that its iterations can share their workspace.

    Loads and stores that were `tensor.extract` and `tensor.insert` get the
    attribute `pooling.needs_guard`, which `--pooling-guard-accesses` reads.
  }];
  let dependentDialects = [
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def AssertSizesPass : Pass<"pooling-assert-sizes", "::mlir::func::FuncOp"> {
  let summary = "Asserts what ops assume about dynamic sizes";
  let description = [{
    An allocation, cast, reshape, slice, copy or linalg op with invalid dynamic
    sizes has undefined behaviour upstream. Here the sizes come from the caller,
    who should get an error. So each precondition becomes a `cf.assert`, and
    later a check in the shape function.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::memref::MemRefDialect"
  ];
}

def ApplyCallingConventionPass
    : Pass<"pooling-apply-calling-convention", "::mlir::ModuleOp"> {
  let summary = "Splits each public function into a shape function and a kernel";
  let description = [{
    Results become outputs that the caller owns. One that is an allocation, or
    a cast or reshape of one, is computed in place; any other is copied. The
    remaining allocations become views of a workspace.

    The shape function takes the sizes of all inputs. It returns 0, the sizes of
    all outputs and the bytes of the workspace; or else `n` if the `n`-th of its
    `pooling.checks` fails. The checks are the top-level `cf.assert` ops, and
    those of the inputs' types. An assertion inside a loop instead sets a flag
    in the workspace.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def EmitModuleTablePass
    : Pass<"pooling-emit-module-table", "::mlir::ModuleOp"> {
  let summary = "Emits the C entry points and the table that lists them";
  let description = [{
    Wraps each kernel and shape function in the signature that
    `pooling-c/Runtime.h` gives it, and defines the `PoolingModule` through
    which callers find them. If a kernel has `pooling.variants`, its entry points
    call the first of those whose shape function accepts the sizes.
  }];
  let options = [
    Option<"symbol", "symbol", "std::string", "kDefaultModuleSymbol.str()",
           "The name of the PoolingModule">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect"
  ];
}

def CallLibmPass : Pass<"pooling-call-libm", "::mlir::ModuleOp"> {
  let summary = "Calls the maths library for functions that LLVM lacks";
  let description = [{
    Replaces `math.erf`, `erfc`, `cbrt`, `expm1`, `log1p` and the inverse
    hyperbolic functions by calls, one for each lane.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::func::FuncDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::vector::VectorDialect"
  ];
}

def FinalizeLLVMPass : Pass<"pooling-finalize-llvm", "::mlir::ModuleOp"> {
  let summary = "Checks and annotates the outcome of the conversion to LLVM";
  let description = [{
    Reports any op that no conversion took. Gives all functions internal
    linkage, since callers come through the module table, and marks the address
    of every load and store `inbounds`, as upstream does only for scalar ones.
  }];
}

#endif // POOLING_CODEGEN_ABI_PASSES_TD
