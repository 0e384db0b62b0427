//===- Passes.td - Passes on pooling ops -------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_TRANSFORMS_PASSES_TD
#define POOLING_DIALECT_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def InferShapesPass : Pass<"pooling-infer-shapes", "::mlir::ModuleOp"> {
  let summary = "Refine dynamic result types through each function";
  let description = [{
    Gives every pooling op the most static result types that its operands allow.
    The sizes flow on through elementwise ops, `linalg.transpose`, and
    `tensor.cast`, `pad`, `collapse_shape` and `expand_shape`. Any other user
    gets a `tensor.cast` to the type that it had. A function that nothing in the
    module refers to returns the refined types.

    Only ops that are connected to a pooling op change: those that its results
    reach through the ops above, and those that compute its operands likewise.

    The pass fails if the sizes that it finds make an op invalid.
  }];
  let options = [
    Option<"keepSignatures", "keep-signatures", "bool", /*default=*/"false",
           "Leave the result types of functions as they are">,
    Option<"allOps", "all-ops", "bool", /*default=*/"false",
           "Also refine ops that are not connected to a pooling op">
  ];
  let dependentDialects = ["tensor::TensorDialect"];
}

def CanonicalizePoolsPass : Pass<"pooling-canonicalize"> {
  let summary = "Canonicalise the pooling ops, and no others";
  let description = [{
    Brings each pooling op into [its canonical form](../spec.md#the-canonical-form),
    which may absorb a pad, a transpose or a clamp next to it. Unlike
    `--canonicalize`, this leaves all other ops as they are.
  }];
  let dependentDialects = ["PoolingDialect"];
}

#endif // POOLING_DIALECT_TRANSFORMS_PASSES_TD
