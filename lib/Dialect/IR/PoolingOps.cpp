//===- PoolingOps.cpp - Generated op definitions --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"

#include "Clauses.h"
#include "ShapeInference.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

#include "pooling/Dialect/IR/PoolingInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "pooling/Dialect/IR/PoolingOps.cpp.inc"
