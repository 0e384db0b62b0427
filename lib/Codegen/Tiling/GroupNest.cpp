//===- GroupNest.cpp - The loops over the boxes of a group ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Nests.h"

#include "../Builders/Loops.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {
/// Builds one box: its scratch memory, and then the tiles of each member.
class GroupBoxBuilder {
public:
  GroupBoxBuilder(ImplicitLocOpBuilder &b, const GroupLayout &layout,
                  ArrayRef<Index> numbers, ArrayRef<Index> counts);
  void build(unsigned number, BoundPool &member);

private:
  struct Part {
    Value view;
    SmallVector<Index> origin;
  };
  Part createPart(Value result, BoxParts parts);

  ImplicitLocOpBuilder &b;
  const GroupLayout &layout;
  /// Which box this is, and of how many.
  ArrayRef<Index> numbers, counts;
  Attribute memorySpace;
  SmallVector<Value> slots;
  DenseMap<Value, Part> staged;
};
} // namespace

GroupBoxBuilder::GroupBoxBuilder(ImplicitLocOpBuilder &b,
                                 const GroupLayout &layout,
                                 ArrayRef<Index> numbers,
                                 ArrayRef<Index> counts)
    : b(b), layout(layout), numbers(numbers), counts(counts) {
  TargetAttr target = layout.target;
  if (target.isGpu())
    memorySpace =
        b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
  for (const GroupLayout::Slot &slot : layout.slots) {
    auto memory = memref::AllocaOp::create(
        b, MemRefType::get(slot.size, slot.element, AffineMap(), memorySpace));
    if (!target.isGpu()) {
      memory.setAlignment(target.getCacheLine());
      memory->setDiscardableAttr(kScratchAttrName, b.getUnitAttr());
    }
    slots.push_back(memory);
  }
}

GroupBoxBuilder::Part GroupBoxBuilder::createPart(Value result,
                                                  BoxParts parts) {
  const GroupLayout::Buffer &buffer = layout.buffers.find(result)->second;
  auto type = MemRefType::get(buffer.shape, getElementTypeOrSelf(result),
                              AffineMap(), memorySpace);
  Part created{memref::ReinterpretCastOp::create(b, type, slots[buffer.slot],
                                                 /*offset=*/0, buffer.shape,
                                                 computeStrides(buffer.shape)),
               {}};
  ArrayRef<int64_t> shape =
      layout.group.members[layout.group.producers.at(result)].shape;
  for (auto [part, margin, size] :
       llvm::zip_equal(parts, buffer.margins, shape)) {
    // A buffer is no longer than its tensor.
    bool holdsAll = !part || (ShapedType::isStatic(size) &&
                              part->before + part->step + part->after >= size);
    created.origin.push_back((holdsAll ? 0 : part->begin) - margin);
  }
  return staged[result] = created;
}

void GroupBoxBuilder::build(unsigned number, BoundPool &member) {
  SmallVector<std::optional<BoxPart>> parts(layout.box.size());
  for (auto [part, size, box, count, reach] : llvm::zip_equal(
           parts, layout.box, numbers, counts, layout.group.parts[number])) {
    int64_t step = size * reach.stride;
    if (size != 0)
      part = BoxPart{box * step - reach.before,
                     (box + 1) * step + reach.after,
                     step,
                     reach.before,
                     reach.after,
                     count};
  }

  for (auto [index, input] : llvm::enumerate(member.inputs)) {
    if (auto part = staged.find(skipCasts(input)); part != staged.end()) {
      member.views[index] = part->second.view;
      member.viewShifts[static_cast<int64_t>(index)] = part->second.origin;
    }
  }
  for (OpResult result : member.pool.getLastOp()->getResults()) {
    if (layout.buffers.contains(result)) {
      Part part = createPart(result, parts);
      member.destinations[result.getResultNumber()] = part.view;
      member.destinationShifts[result.getResultNumber()] = part.origin;
    }
  }
  (layout.target.isGpu() ? buildGpuMember : buildCpuMember)(member, parts);
}

void pooling::buildGroupNest(const GroupLayout &layout,
                             MutableArrayRef<BoundPool> pools) {
  ImplicitLocOpBuilder &b = pools.front().b;
  SmallVector<Index> counts(layout.box.size(), 0);
  for (auto [dim, size, count] : llvm::enumerate(layout.box, counts)) {
    // Only the results that leave the group must be covered.
    for (auto [pool, part] : llvm::zip_equal(pools, layout.group.parts))
      if (size != 0 && llvm::any_of(pool.destinations, [](Value memref) {
            return static_cast<bool>(memref);
          }))
        count = max(count, ceilDiv(pool.windows[dim].outputSize,
                                   size * part[dim].stride));
    count = size == 0 ? 1 : Index(b, count.getFoldResult(b));
  }

  Operation *loop = buildParallel(b, counts, [&](ArrayRef<Index> numbers) {
    GroupBoxBuilder box(b, layout, numbers, counts);
    for (auto [number, pool] : llvm::enumerate(pools))
      box.build(number, pool);
  });
  if (layout.target.isGpu())
    setMapping(loop, Worker::Blocks, pools.front().schedule);
}
