//===- GroupLayout.cpp - The scratch memory of a group --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "GroupLayout.h"

#include "../Match/Neighbours.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::createStringError;

/// More elements than any scratch memory holds.
constexpr int64_t kTooMany = int64_t{1} << 31;

/// Returns the most lanes that a member's vectors may have.
static int64_t getMaxLanes(const Group &group, TargetAttr target) {
  unsigned bits = 32;
  for (const Member &member : group.members) {
    for (const Member::Read &read : member.reads)
      bits = std::min(bits, getBitWidth(getElementTypeOrSelf(read.tensor)));
    if (member.pool)
      bits = std::min(bits, getBitWidth(member.pool->tap.getType()));
    for (Value result : member.getResults())
      bits = std::min(bits, getBitWidth(getElementTypeOrSelf(result)));
  }
  return std::max<int64_t>(target.getVectorBits() / std::max(bits, 8U), 1);
}

int64_t pooling::getBoxUnit(const Group &group, unsigned dim,
                            TargetAttr target) {
  bool hasLanes = llvm::any_of(group.members, [&](const Member &member) {
    return member.innermost == dim;
  });
  return hasLanes ? getMaxLanes(group, target) : 1;
}

int64_t GroupLayout::getLength(unsigned number, unsigned dim) const {
  int64_t size = group.members[number].shape[dim];
  if (box[dim] == 0)
    return size;
  const Reach &part = group.parts[number][dim];
  int64_t length = part.before + box[dim] * part.stride + part.after;
  return ShapedType::isDynamic(size) ? length : std::min(length, size);
}

bool GroupLayout::hasHalo(unsigned number) const {
  return llvm::any_of(llvm::seq(group.getRank()), [&](unsigned dim) {
    return box[dim] != 0 && group.parts[number][dim].hasHalo();
  });
}

GroupLayout::Buffer GroupLayout::shapeBuffer(unsigned number) const {
  unsigned rank = group.getRank();
  Buffer buffer{/*slot=*/0, {}, SmallVector<int64_t>(rank)};
  SmallVector<int64_t> &shape = buffer.shape;
  for (unsigned dim : llvm::seq(rank))
    shape.push_back(getLength(number, dim));
  if (target.needsAlignedVectors() || ShapedType::isDynamicShape(shape))
    return buffer;

  int64_t lanes = getMaxLanes(group, target);
  bool cutsRows = false, mergesRows = false;
  for (const Member &member : group.members) {
    // The lanes of a vector may span pixels.
    unsigned row = member.innermost;
    if (row > 0 && box[row] == 0 && member.shape[row] < lanes)
      --row;
    cutsRows |= llvm::any_of(ArrayRef(box).drop_front(row),
                             [](int64_t size) { return size != 0; });
    mergesRows |=
        member.pool && llvm::any_of(member.pool->dims,
                                    std::mem_fn(&PoolDim::isMergedIntoNext));
  }
  // Rows start on vectors, unless several of them are read as one.
  if (shape.back() >= lanes && !mergesRows)
    shape.back() = static_cast<int64_t>(llvm::alignTo(
        shape.back(), std::max<int64_t>(target.getVectorBits() / 32, 1)));
  if (!cutsRows)
    return buffer;

  // A tile loads whole vectors, which may reach into the rest of the row.
  unsigned outermost = 0;
  while (outermost + 1 < rank && shape[outermost] == 1)
    ++outermost;
  int64_t stride = 1;
  for (int64_t size : ArrayRef(shape).drop_front(outermost + 1))
    stride = std::min(stride * std::min(size, kTooMany), kTooMany);
  buffer.margins[outermost] = llvm::divideCeilSigned(lanes, stride);
  shape[outermost] += 2 * buffer.margins[outermost];
  return buffer;
}

GroupLayout::GroupLayout(const Group &group, ArrayRef<int64_t> box,
                         TargetAttr target)
    : group(group), box(box), target(target) {
  // The last member that needs what each slot holds.
  SmallVector<unsigned> busyUntil;
  for (unsigned number : llvm::seq<unsigned>(group.members.size())) {
    for (Value result : group.members[number].getResults()) {
      if (!group.lastReaders.contains(result) && !hasHalo(number))
        continue;
      Buffer &buffer = buffers[result] = shapeBuffer(number);
      Type element = getElementTypeOrSelf(result);
      while (buffer.slot < slots.size() &&
             (slots[buffer.slot].element != element ||
              busyUntil[buffer.slot] >= number))
        ++buffer.slot;
      if (buffer.slot == slots.size()) {
        slots.push_back({element});
        busyUntil.emplace_back();
      }
      busyUntil[buffer.slot] =
          std::max(group.lastReaders.lookup(result), number);

      int64_t count = 1;
      for (int64_t size : buffer.shape)
        count = ShapedType::isDynamic(size)
                    ? kTooMany
                    : std::min(count * std::min(size, kTooMany), kTooMany);
      slots[buffer.slot].size = std::max(slots[buffer.slot].size, count);
    }
  }
  for (const Slot &slot : slots)
    scratchBytes += static_cast<int64_t>(llvm::alignTo(
        slot.size * getBitWidth(slot.element) / 8, target.getVectorBytes()));
}

bool pooling::keepsVectorsAligned(const GroupLayout &layout, unsigned number) {
  const Group &group = layout.group;
  unsigned dim = group.members[number].innermost;
  return layout.box[dim] == 0 ||
         llvm::all_of(group.parts, [&](ArrayRef<Reach> part) {
           return part[dim].stride == 1 && !part[dim].hasHalo();
         });
}

static llvm::Error checkBox(const Group &group, ArrayRef<int64_t> box,
                            TargetAttr target) {
  if (box.size() != group.getRank())
    return createStringError("its box has %zu sizes for %u dimensions",
                             box.size(), group.getRank());
  for (auto [dim, size] : llvm::enumerate(box)) {
    if (size == 0)
      continue;
    if (!group.canCut[dim])
      return createStringError("its box must hold all of dimension %zu", dim);
    if (int64_t unit = getBoxUnit(group, dim, target); size % unit != 0)
      return createStringError("its box must hold a multiple of " +
                               Twine(unit) + " along dimension " + Twine(dim));
  }
  return llvm::Error::success();
}

static llvm::Error checkMember(const GroupLayout &layout, unsigned number) {
  const Group &group = layout.group;
  const Member &member = group.members[number];
  auto schedule =
      member.getMainOp()->getAttrOfType<ScheduleAttr>(getScheduleAttrName());
  if (!schedule || !schedule.getBox().empty() || schedule.getSplit() != 1)
    return createStringError("a member needs a schedule with no box or team");
  if (schedule.getLanes() > getMaxLanes(group, layout.target) ||
      (layout.target.needsAlignedVectors() && schedule.getLanes() > 1 &&
       !keepsVectorsAligned(layout, number)))
    return createStringError("its boxes do not suit a member's " +
                             Twine(schedule.getLanes()) + " lanes");

  Operation *nest = group.members.back().last;
  for (Value result : member.getResults()) {
    if (layout.buffers.contains(result) && group.isReadOutside(result))
      return createStringError("another op reads what stays in scratch memory");
    for (OpOperand *read : getReads(result)) {
      Operation *reader =
          nest->getBlock()->findAncestorOpInBlock(*read->getOwner());
      if (reader && !group.contains(reader) && reader->isBeforeInBlock(nest))
        return createStringError("another op reads a result before its last "
                                 "member");
    }
  }
  return llvm::Error::success();
}

llvm::Error pooling::checkGroup(const Group &group, ArrayRef<int64_t> box,
                                TargetAttr target) {
  if (llvm::Error error = checkBox(group, box, target))
    return error;
  GroupLayout layout(group, box, target);
  if (layout.scratchBytes > target.getScratchBytes())
    return createStringError("it needs more than " +
                             Twine(target.getScratchBytes()) +
                             " bytes of scratch memory");
  for (unsigned number : llvm::seq<unsigned>(group.members.size()))
    if (llvm::Error error = checkMember(layout, number))
      return error;
  return llvm::Error::success();
}
