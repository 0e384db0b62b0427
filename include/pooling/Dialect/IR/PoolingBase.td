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

    Attributes are written as clauses between the operands and the types, in any
    order. In the syntax of each op below, the first list holds the clauses that
    it needs, and the second those that it may have.

    | Clause | Example |
    |---|---|
    | `kAxes` | `axes [2, 3]` |
    | `kWindow` | `sliding<kernel = [3, 3]>`, `global`, `adaptive<size = [7, 7]>` or `fractional<size = [7, 7], kernel = [2, 2]>` |
    | `kAbs`, `kScaled` | `abs`, `scaled` |
    | `kAccType` | `acc_type f64` |
    | `kClamp` | `clamp<min = 0.0, max = 6.0>` |
    | `kDivisor` | `divisor<padded>` |
    | `kIndices` | `indices<[2, 3]>` or `indices<window>` |
    | `kNan` | `nan<ignore>` |
    | `kP` | `p 2.0` |
    | `kRescale` | `rescale<scale = 0.5, rounding = half_even>` |
    | `$sizes` | `sizes [%height, %width]` |
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::tensor::TensorDialect",
  ];
  let hasCanonicalizer = 1;
  let hasConstantMaterializer = 1;
  let useDefaultAttributePrinterParser = 1;
}

#endif // POOLING_DIALECT_IR_POOLINGBASE_TD
