//===- Teams.h - Threads that share a reduction -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_MAPPING_TEAMS_H
#define POOLING_LIB_CODEGEN_MAPPING_TEAMS_H

#include "pooling/Codegen/Dialect/Codegen.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pooling {

/// Replaces `team`, a loop that reduces from the identity, by its iteration
/// `member`. The members combine their results in a fixed order: by shuffles
/// within a subgroup if the target has them, then through shared memory. Member
/// 0 gets the whole.
void mapTeam(ImplicitLocOpBuilder &b, scf::ParallelOp team, Value member,
             gpu::LaunchOp launch, MappingAttr mapping, TargetAttr target);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_MAPPING_TEAMS_H
