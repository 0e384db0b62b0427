//===- SizeAssertions.h - Assert what ops assume ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SUPPORT_SIZEASSERTIONS_H
#define POOLING_CODEGEN_SUPPORT_SIZEASSERTIONS_H

#include "mlir/IR/Operation.h"

namespace mlir::pooling {

/// Inserts before `op` a `cf.assert` of each thing that it assumes about its
/// dynamic sizes.
void assertSizes(Operation *op);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SUPPORT_SIZEASSERTIONS_H
