//===- Chips.h - The AMD GPUs that code is compiled for ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_ROCDL_CHIPS_H
#define POOLING_CODEGEN_GPU_ROCDL_CHIPS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::pooling {

struct AMDChip {
  /// Such as "gfx942".
  llvm::StringRef name;
  unsigned waveSize;
};

/// Finds each chip once. No names stand for gfx90a, gfx942 and gfx1100.
llvm::Expected<llvm::SmallVector<AMDChip>>
findAMDChips(llvm::ArrayRef<std::string> names);

/// Returns the chip with the smallest waves. All chips share the host's code,
/// and so one schedule, and shuffles among fewer lanes suit any wave.
AMDChip getNarrowest(llvm::ArrayRef<AMDChip> chips);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_ROCDL_CHIPS_H
