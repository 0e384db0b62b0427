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

def ConvertTosaToPoolingPass : Pass<"convert-tosa-to-pooling"> {
  let summary = "Convert TOSA's pools to pooling ops";
  let description = [{
    Replaces `tosa.max_pool2d` by `pooling.max` and `tosa.avg_pool2d` by
    `pooling.avg`, with the results of the TOSA specification, bit for bit on
    integers. A pool that no pooling op states exactly is left as it is, with a
    remark that says why. All other ops are left as they are.
  }];
  let dependentDialects = [
    "::mlir::pooling::PoolingDialect", "tensor::TensorDialect"
  ];
}

def LowerTosaPass : Pass<"pooling-lower-tosa", "::mlir::ModuleOp"> {
  let summary = "Lower TOSA's pools to pooling ops, and the rest as upstream does";
  let description = [{
    Runs `--tosa-infer-shapes` and `--convert-tosa-to-pooling`, and then
    upstream's conversions of TOSA to `scf`, `linalg`, `tensor` and `arith`. It
    does not validate against a TOSA profile. A pool that neither route can
    lower is an error that says why. A module without TOSA ops is left as it is.
  }];
}

#endif // POOLING_CONVERSION_PASSES_TD
