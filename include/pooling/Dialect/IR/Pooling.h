//===- Pooling.h - The pooling dialect --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_POOLING_H
#define POOLING_DIALECT_IR_POOLING_H

#include "pooling/Window/Border.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "pooling/Dialect/IR/PoolingDialect.h.inc"
#include "pooling/Dialect/IR/PoolingEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "pooling/Dialect/IR/PoolingAttrs.h.inc"

#include "pooling/Dialect/IR/PoolingInterfaces.h.inc"

#define GET_OP_CLASSES
#include "pooling/Dialect/IR/PoolingOps.h.inc"

#endif // POOLING_DIALECT_IR_POOLING_H
