//===- Tuner.h - Choose schedules by timing them ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_TUNER_H
#define POOLING_LIB_COMPILER_TUNER_H

#include "pooling/Compiler/Compilation.h"

namespace mlir::pooling {

/// Takes a module from `Stage::Scheduled` to code in this process.
using TrialLoader =
    function_ref<llvm::Expected<std::unique_ptr<Executable>>(ModuleOp)>;

/// Returns the schedules that `module` holds.
DenseSet<Attribute> collectSchedules(ModuleOp module);

/// Replaces each schedule in `module`, which is at `Stage::Scheduled`, by the
/// fastest alternative if that is clearly faster. Those in `fixed` stay.
llvm::Error tuneSchedules(ModuleOp module, const DenseSet<Attribute> &fixed,
                          const TuningOptions &options, TrialLoader load,
                          Progress progress);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_TUNER_H
