//===- FormGroup.h - Give a group the form of one nest ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_GROUPING_FORMGROUP_H
#define POOLING_LIB_CODEGEN_GROUPING_FORMGROUP_H

#include "../Match/Group.h"

#include "../Fusion/Gather.h"

namespace mlir::pooling {

/// Returns the ops that must move behind the last of `members` for one nest to
/// compute them, or fails if none can.
std::optional<SmallVector<Operation *>>
findOpsInTheWay(ArrayRef<Member> members, UnitFinder getUnit);

/// Marks the reduction and epilogue of `member`, or unmarks them for null.
void markMember(const Member &member, GroupAttr mark);

/// Makes scheduled pools of all ops in `block` that have `mark`, gives them a
/// box, and adds pools that copy to memory what others need of scratch memory.
/// If no box fits after all, this unmarks the ops and fails.
std::optional<Group> formGroup(Block &block, GroupAttr mark, TargetAttr target);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_GROUPING_FORMGROUP_H
