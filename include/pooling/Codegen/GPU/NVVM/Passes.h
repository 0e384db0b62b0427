//===- Passes.h - Passes for NVIDIA GPUs ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_NVVM_PASSES_H
#define POOLING_CODEGEN_GPU_NVVM_PASSES_H

#include "mlir/Pass/Pass.h"
#include "llvm/Support/CommandLine.h"

#include <cstdint>
#include <string>

namespace mlir::pooling {

/// The form of the device code that the launch hook receives.
enum class ImageFormat : uint8_t { Fatbin, PTX, Bitcode };

/// The names of the formats on a command line.
llvm::cl::ValuesClass getImageFormatValues();

/// Names the newest of the default chips whose code runs on `sm_<chip>`, which
/// is at least sm_75.
std::string getDefaultChipFor(unsigned chip);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/GPU/NVVM/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_NVVM_PASSES_H
