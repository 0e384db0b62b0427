//===- Lowerings.h - The lowering of each op --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_LOWERINGS_H
#define LIB_CONVERSION_POOLINGTOLINALG_LOWERINGS_H

#include "pooling/Dialect/IR/Pooling.h"

namespace mlir::pooling {

// Each returns the op's results, with as many static sizes as its operands
// imply. The op's own types may have more or fewer.

SmallVector<Value> lower(ImplicitLocOpBuilder &builder, MaxOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, MinOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, AvgOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, SumOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, LpOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, SelectGradOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, AvgGradOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, LpGradOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, UnpoolOp op);
SmallVector<Value> lower(ImplicitLocOpBuilder &builder, UnpoolGradOp op);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_LOWERINGS_H
