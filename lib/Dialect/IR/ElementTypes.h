//===- ElementTypes.h - Values of element types -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_DIALECT_IR_ELEMENTTYPES_H
#define POOLING_LIB_DIALECT_IR_ELEMENTTYPES_H

#include "mlir/IR/Types.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::pooling::detail {

/// The least value of an integer type. A signless type is read as signed.
inline int64_t getLeast(Type type) {
  return type.isUnsignedInteger() ? 0
                                  : llvm::minIntN(type.getIntOrFloatBitWidth());
}

/// The greatest value of an integer type other than `ui64`.
inline int64_t getGreatest(Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  return type.isUnsignedInteger() ? static_cast<int64_t>(llvm::maxUIntN(width))
                                  : llvm::maxIntN(width);
}

} // namespace mlir::pooling::detail

#endif // POOLING_LIB_DIALECT_IR_ELEMENTTYPES_H
