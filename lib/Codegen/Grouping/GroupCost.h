//===- GroupCost.h - Choose the boxes of a group ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_GROUPING_GROUPCOST_H
#define POOLING_LIB_CODEGEN_GROUPING_GROUPCOST_H

#include "../Schedule/GroupLayout.h"

namespace mlir::pooling {

/// A box for a group, and the time that the group then takes, in vector
/// operations.
struct BoxChoice {
  SmallVector<int64_t> box;
  double time;
};

/// Weighs computing halos again against the scratch memory that `target` has.
/// Fails if no box fits.
std::optional<BoxChoice> chooseBox(const Group &group, TargetAttr target);

/// Returns the time of `member` in a nest of its own.
double estimateTimeAlone(const Member &member, TargetAttr target);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_GROUPING_GROUPCOST_H
