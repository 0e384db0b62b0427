//===- Retarget.h - Turns an NVPTX kernel into host code --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_EMULATOR_RETARGET_H
#define POOLING_LIB_EMULATOR_RETARGET_H

#include "Grid.h"

#include "llvm/IR/Module.h"

namespace mlir::pooling::emulator {

/// The function that `retarget` adds, for `Kernel::entry`.
constexpr llvm::StringLiteral kEntryName = "emulator.entry";

/// Cuts the lazily loaded `module` down to the kernel `name`, and makes that
/// call the hooks in place of each NVVM intrinsic and before each access, and
/// the C library in place of libdevice. Describes it in `kernel`.
llvm::Error retarget(llvm::Module &module, llvm::StringRef name,
                     Kernel &kernel);

} // namespace mlir::pooling::emulator

#endif // POOLING_LIB_EMULATOR_RETARGET_H
