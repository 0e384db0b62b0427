//===- Spellings.h - Errors for names that we lack --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_DIALECT_IR_SPELLINGS_H
#define POOLING_LIB_DIALECT_IR_SPELLINGS_H

#include "mlir/IR/Operation.h"

#include <string>

namespace mlir::pooling::detail {

/// Returns "'a', 'b' or 'c'".
std::string listNames(ArrayRef<StringRef> names);

/// Returns the end of an error about the unknown `name`. It lists the `allowed`
/// names, and gives our spelling if `name` is that of a framework's parameter.
std::string suggestNames(StringRef name, ArrayRef<StringRef> allowed);

/// Fails if a discardable attribute of `op` has the name of a framework's
/// parameter. It would be ignored, and the result would not be what was meant.
LogicalResult verifyNoFrameworkAttributes(Operation *op);

} // namespace mlir::pooling::detail

#endif // POOLING_LIB_DIALECT_IR_SPELLINGS_H
