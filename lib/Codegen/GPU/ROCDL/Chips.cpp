//===- Chips.cpp - The AMD GPUs that code is compiled for -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/ROCDL/Chips.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using mlir::pooling::AMDChip;

Expected<SmallVector<AMDChip>>
mlir::pooling::findAMDChips(ArrayRef<std::string> names) {
  if (names.empty())
    return findAMDChips({"gfx90a", "gfx942", "gfx1100"});
  SmallVector<AMDChip> chips;
  for (StringRef name : names) {
    // Generic targets need a later version of the code object than we write.
    if (AMDGPU::getIsaVersion(name).Major < 9 || name.ends_with("-generic"))
      return createStringError("unsupported chip '" + name +
                               "'; expected an AMD GPU from gfx900 on, such as "
                               "gfx90a, gfx942 or gfx1100");
    if (any_of(chips, [&](const AMDChip &chip) { return chip.name == name; }))
      continue;
    AMDGPU::GPUKind kind = AMDGPU::parseArchAMDGCN(name);
    bool isRDNA = AMDGPU::getArchAttrAMDGCN(kind) & AMDGPU::FEATURE_WAVE32;
    chips.push_back({AMDGPU::getArchNameAMDGCN(kind), isRDNA ? 32U : 64U});
  }
  return chips;
}

AMDChip mlir::pooling::getNarrowest(ArrayRef<AMDChip> chips) {
  return *min_element(chips, [](const AMDChip &lhs, const AMDChip &rhs) {
    return lhs.waveSize < rhs.waveSize;
  });
}
