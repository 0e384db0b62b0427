//===- PoolingBase.td - The pooling dialect ----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_POOLINGBASE_TD
#define POOLING_DIALECT_IR_POOLINGBASE_TD

include "mlir/IR/DialectBase.td"

def Pooling_Dialect : Dialect {
  let name = "pooling";
  let cppNamespace = "::mlir::pooling";
  let summary = "Pooling on tensors, as any ML framework defines it";
  let description = [{
    Each op folds windows of a ranked tensor. `axes` lists the pooled
    dimensions in increasing order, which covers every rank and layout; results
    keep the rank of the input. Whatever frameworks disagree on (padding,
    rounding, divisors, NaN, indices) is an attribute.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::tensor::TensorDialect",
  ];
  let hasCanonicalizer = 1;
  let useDefaultAttributePrinterParser = 1;
}

#endif // POOLING_DIALECT_IR_POOLINGBASE_TD
