//===- Nests.h - The loops over a pool's tiles ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_NESTS_H
#define POOLING_LIB_CODEGEN_TILING_NESTS_H

#include "../Schedule/GroupLayout.h"
#include "Sweeps.h"

namespace mlir::pooling {

/// Each builds the loops over the tiles of `whole`, or over those of its
/// `sweeps` if it has any.
void buildCpuNest(const BoundPool &whole, const Sweeps *sweeps);
void buildGpuNest(const BoundPool &whole, const Sweeps *sweeps);

/// Builds both sweeps over `box`, which is one tile along all dimensions but
/// those of the second. `storage` has room for the first sweep of any box.
void buildCpuSweeps(const Sweeps &sweeps, const Tile &box, Value storage);

/// Builds the loops over the boxes of a group, whose members are `pools`. Those
/// still lack the views and destinations that are scratch memory.
void buildGroupNest(const GroupLayout &layout,
                    MutableArrayRef<BoundPool> pools);

/// The outputs along one dimension that a box needs of a member of its group,
/// as far as they exist.
struct BoxPart {
  /// What this box needs, which may reach past both ends of the results.
  Index begin, end;
  /// The distance between boxes, and what they need before and after it.
  int64_t step, before, after;
  Index numBoxes;
};
/// There is no part along a dimension that the box holds whole.
using BoxParts = ArrayRef<std::optional<BoxPart>>;

/// Each builds the loops over the tiles of `member` in one box.
void buildCpuMember(const BoundPool &member, BoxParts parts);
void buildGpuMember(const BoundPool &member, BoxParts parts);

/// Marks `loop` to be run by the blocks or threads that `schedule` asks for.
void setMapping(Operation *loop, Worker worker, ScheduleAttr schedule);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_NESTS_H
