//===- ShapeInference.h - Result shapes of the ops --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// What the definitions generated from PoolingOps.td and the verifiers call.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_DIALECT_IR_SHAPEINFERENCE_H
#define POOLING_LIB_DIALECT_IR_SHAPEINFERENCE_H

#include "pooling/Dialect/IR/Pooling.h"

namespace mlir::pooling::detail {

using EmitError = function_ref<InFlightDiagnostic()>;

/// Returns an error that converts to failure, but is never reported.
InFlightDiagnostic emitSilentError(MLIRContext *context);

LogicalResult verifyAxes(EmitError emitError, ArrayRef<int64_t> axes,
                         int64_t rank);

/// Checks that the list `name` has an entry of `least` or more for each axis.
LogicalResult verifyList(EmitError emitError, StringRef name,
                         ArrayRef<int64_t> list, ArrayRef<int64_t> axes,
                         int64_t least);

/// Like `verifyList`, for a list that may be left out.
LogicalResult verifyOptionalList(EmitError emitError, StringRef name,
                                 ArrayRef<int64_t> list, ArrayRef<int64_t> axes,
                                 int64_t least);

/// Returns the product of the static `sizes`, unless it overflows.
std::optional<int64_t> multiplyStaticSizes(ArrayRef<int64_t> sizes);

LogicalResult inferPoolTypes(std::optional<Location> location, Value input,
                             DenseI64ArrayAttr axes, Attribute window,
                             bool hasIndices, SmallVectorImpl<Type> &types);

/// Infers the shape of `like` with the element type of `grad`.
LogicalResult inferGradientType(std::optional<Location> location, Value grad,
                                Value like, SmallVectorImpl<Type> &types);

LogicalResult reifyPoolShapes(PoolOpInterface op, OpBuilder &builder,
                              ReifiedRankedShapedTypeDims &shapes);

/// Reifies the one result of `op` as having the shape of `like`.
LogicalResult reifyShapeLike(Operation *op, Value like, OpBuilder &builder,
                             ReifiedRankedShapedTypeDims &shapes);

} // namespace mlir::pooling::detail

#endif // POOLING_LIB_DIALECT_IR_SHAPEINFERENCE_H
