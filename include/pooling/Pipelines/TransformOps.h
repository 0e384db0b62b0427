//===- TransformOps.h - Ops for transform scripts ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_TRANSFORMOPS_H
#define POOLING_PIPELINES_TRANSFORMOPS_H

#include "pooling/Codegen/Dialect/Codegen.h"

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "pooling/Pipelines/TransformOps.h.inc"

namespace mlir::pooling {

/// Adds the `transform.pooling` ops to the transform dialect.
void registerTransformDialectExtension(DialectRegistry &registry);

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_TRANSFORMOPS_H
