//===- GroupLayout.h - The scratch memory of a group ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_GROUPLAYOUT_H
#define POOLING_LIB_CODEGEN_SCHEDULE_GROUPLAYOUT_H

#include "../Match/Group.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::pooling {

/// What one box of a group computes, and where it keeps that.
struct GroupLayout {
  /// The part of one result that scratch memory holds.
  struct Buffer {
    unsigned slot;
    /// Its sizes, which include a margin at both ends along one dimension.
    SmallVector<int64_t> shape, margins;
  };
  /// Memory that buffers take turns at.
  struct Slot {
    Type element;
    int64_t size = 0;
  };

  GroupLayout(const Group &group, ArrayRef<int64_t> box, TargetAttr target);

  /// The most outputs along `dim` that a box needs of member `number`. This is
  /// dynamic only if the box has a whole dynamic dimension.
  int64_t getLength(unsigned number, unsigned dim) const;
  /// Whether neighbouring boxes compute some of the member's outputs too.
  bool hasHalo(unsigned number) const;

  const Group &group;
  SmallVector<int64_t> box;
  TargetAttr target;
  /// The results that members read, or that have a halo.
  llvm::MapVector<Value, Buffer> buffers;
  SmallVector<Slot> slots;
  /// More than any target has, if a buffer's size is dynamic.
  int64_t scratchBytes = 0;

private:
  Buffer shapeBuffer(unsigned number) const;
};

/// Returns what the size of a box along `dim` must be a multiple of, so that it
/// holds whole vectors and cuts no pixel.
int64_t getBoxUnit(const Group &group, unsigned dim, TargetAttr target);

/// Whether a GPU's vectors stay aligned in all boxes of member `number`.
bool keepsVectorsAligned(const GroupLayout &layout, unsigned number);

/// Says why one nest cannot compute `group`, whose members are scheduled pools,
/// in boxes of `box`.
llvm::Error checkGroup(const Group &group, ArrayRef<int64_t> box,
                       TargetAttr target);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_GROUPLAYOUT_H
