//===- Targets.h - Describe a CPU or a GPU ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_TARGET_TARGETS_H
#define POOLING_CODEGEN_TARGET_TARGETS_H

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Target/CpuModels.h"

namespace mlir::pooling {

/// Asks LLVM's cost model about a CPU.
llvm::Expected<TargetAttr> describeCpu(MLIRContext *context,
                                       const MachineOptions &options);

/// Describes the baseline x86 CPU that has vectors of `vectorBits`: SSE2, AVX2
/// or AVX-512.
TargetAttr describeGenericCpu(MLIRContext *context, int64_t vectorBits = 256,
                              int64_t registers = 16, bool hasNaNMax = false);

/// Looks up a family of GPUs, `cuda`, `opencl` or `rocm`, and perhaps one of
/// its chips. OpenCL's devices are too many for a table, so its `chip` may also
/// be the text of a `#pooling_codegen.target` without shuffles.
llvm::Expected<TargetAttr> describeGpu(MLIRContext *context, StringRef family,
                                       StringRef chip = {});

/// Returns the target around `op`. IR that names none is taken to be for AVX2
/// or for NVIDIA's GPUs, whichever is of `kind`.
TargetAttr getTargetOrDefault(Operation *op, TargetKind kind);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_TARGET_TARGETS_H
