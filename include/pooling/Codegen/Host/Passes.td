//===- Passes.td - Passes that all targets share -----------*- tablegen -*-===//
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
// - whatever scalar code the source had outside ops on tensors.
//
// There is no allocation, copy, call or `cf.assert`. An assertion inside a loop
// has become a store of 1 to a `memref<i32>` at the start of the workspace,
// which an `scf.parallel` of one iteration clears first. The canonicaliser
// would inline such loops, so a device target maps them before it runs.
//
// A target then replaces the nests by calls of the context's hooks, using
// CallingConvention.h, and finishes with `pooling-emit-module-table` and
// `pooling-convert-to-llvm`.
//
//===----------------------------------------------------------------------===//
