//===- Bytecode.h - The version of the dialect's bytecode -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_DIALECT_IR_BYTECODE_H
#define POOLING_LIB_DIALECT_IR_BYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace mlir::pooling::detail {

/// Writes the version of the format, and refuses a file of a later one.
/// Attributes are stored as their text.
struct PoolingBytecodeInterface : BytecodeDialectInterface {
  explicit PoolingBytecodeInterface(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const final;
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const final;
};

} // namespace mlir::pooling::detail

#endif // POOLING_LIB_DIALECT_IR_BYTECODE_H
