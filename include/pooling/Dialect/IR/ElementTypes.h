//===- ElementTypes.h - Values of element types -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_ELEMENTTYPES_H
#define POOLING_DIALECT_IR_ELEMENTTYPES_H

#include "mlir/IR/Types.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::pooling {

/// Returns the least and the greatest value of an integer type other than
/// `ui64`. A signless type is read as signed.
inline std::pair<int64_t, int64_t> getIntegerRange(Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (type.isUnsignedInteger())
    return {0, llvm::maxUIntN(width)};
  return {llvm::minIntN(width), llvm::maxIntN(width)};
}

} // namespace mlir::pooling

#endif // POOLING_DIALECT_IR_ELEMENTTYPES_H
