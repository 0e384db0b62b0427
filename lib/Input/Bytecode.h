//===- Bytecode.h - Reading bytecode that may be damaged --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_INPUT_BYTECODE_H
#define POOLING_LIB_INPUT_BYTECODE_H

#include "pooling/Input/Input.h"

namespace mlir::pooling {

/// Returns the verified IR in `bytecode` as text, with its locations.
llvm::Expected<std::string>
convertBytecodeToText(llvm::MemoryBufferRef bytecode,
                      bool allowUnregisteredDialects);

} // namespace mlir::pooling

#endif // POOLING_LIB_INPUT_BYTECODE_H
