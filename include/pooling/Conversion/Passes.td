//===- Passes.td - Conversion passes -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CONVERSION_PASSES_TD
#define POOLING_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertPoolingToLinalgPass : Pass<"convert-pooling-to-linalg"> {
  let summary = "Lower pooling ops to linalg on tensors";
  let description = [{
    Replaces every pooling op by ops of upstream dialects, so that any MLIR stack
    can take over. A pool becomes a reduction, which is a named
    `linalg.pooling_*` op where one fits, and at most one elementwise epilogue.
    Gradients become gathers. Conditions on dynamic sizes, which no verifier can
    check, become `cf.assert` ops. Other ops are left as they are.
  }];
  let dependentDialects = [
    "affine::AffineDialect", "arith::ArithDialect",
    "bufferization::BufferizationDialect", "cf::ControlFlowDialect",
    "linalg::LinalgDialect", "math::MathDialect", "memref::MemRefDialect",
    "scf::SCFDialect", "tensor::TensorDialect"
  ];
}

#endif // POOLING_CONVERSION_PASSES_TD
