//===- Slots.cpp - Buffers that a loop reuses -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "ControlFlow.h"

#include "pooling/Codegen/ABI/Utils.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

using namespace mlir;
using namespace mlir::pooling;

bool pooling::hasMetadata(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer &&
         !(buffer.hasStaticShape() && buffer.getLayout().isIdentity());
}

static MemRefType getDenseType(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

static SmallVector<Value> getDynamicSizes(ImplicitLocOpBuilder &b,
                                          Value buffer) {
  SmallVector<Value> sizes;
  for (auto [dim, size] : llvm::enumerate(getDenseType(buffer).getShape()))
    if (ShapedType::isDynamic(size))
      sizes.push_back(
          memref::DimOp::create(b, buffer, static_cast<int64_t>(dim)));
  return sizes;
}

/// Returns the buffer of `type` and `sizes` that lies in `slot`.
static Value view(ImplicitLocOpBuilder &b, Value slot, MemRefType type,
                  ValueRange sizes) {
  if (type.hasStaticShape())
    return slot;
  return memref::ViewOp::create(b, type, slot,
                                arith::ConstantIndexOp::create(b, 0), sizes);
}

/// Allocates a slot for buffers of the dense `type`.
static Value addSlot(HoistedOp &root, Location loc, MemRefType type) {
  ImplicitLocOpBuilder b(loc, root.op);
  if (type.hasStaticShape())
    return memref::AllocOp::create(b, type);
  return root.unsizedSlots.emplace_back(memref::AllocOp::create(
      b, MemRefType::get(ShapedType::kDynamic, b.getI8Type()),
      ValueRange{arith::ConstantIndexOp::create(b, 0)}));
}

static void hoist(HoistedOp &root, memref::AllocOp alloc) {
  MemRefType type = alloc.getType();
  if (type != getDenseType(alloc))
    return;
  ImplicitLocOpBuilder b(alloc.getLoc(), alloc);
  alloc.replaceAllUsesWith(
      view(b, addSlot(root, b.getLoc(), type), type, alloc.getDynamicSizes()));
  alloc.erase();
}

namespace {

/// Copies each loop-carried buffer into a slot of its own, and forwards only
/// its dynamic sizes. The next iteration may overwrite the slot that the buffer
/// was computed in.
class ForwardByCopy : public ForwardedValueConverter {
public:
  ForwardByCopy(Operation *loop, HoistedOp &root, DenseSet<Value> &carriedSizes)
      : loop(loop), root(root), carriedSizes(carriedSizes) {
    // The successor inputs of one operand share a slot.
    RegionBranchSuccessorMapping forwarding = getForwarding(loop);
    for (Operation *terminator : getTerminators(loop)) {
      for (OpOperand &operand : terminator->getOpOperands()) {
        if (!isa<MemRefType>(operand.get().getType()))
          continue;
        Value slot = addSlot(root, loop->getLoc(), getDenseType(operand.get()));
        for (Value input : forwarding.at(&operand))
          slotOfInput[input] = slot;
      }
    }
  }

private:
  SmallVector<Type> getPartTypes(Type type) const override {
    auto buffer = dyn_cast<MemRefType>(type);
    if (!buffer)
      return {type};
    return SmallVector<Type>(buffer.getNumDynamicDims(),
                             IndexType::get(type.getContext()));
  }

  /// The copies of a terminator form a parallel move: one of them must not
  /// overwrite the source of another. So this first copies `buffer` to a
  /// temporary, if it may lie in one of `destinations`.
  Value evacuate(ImplicitLocOpBuilder &b, Value buffer,
                 ArrayRef<Value> destinations) const {
    Value memory =
        memref::skipViewLikeOps(cast<TypedValue<BaseMemRefType>>(buffer));
    if (memory.getDefiningOp<memref::AllocOp>() &&
        !llvm::is_contained(destinations, memory))
      return buffer;
    MemRefType type = getDenseType(buffer);
    Value temporary = view(b, addSlot(root, b.getLoc(), type), type,
                           getDynamicSizes(b, buffer));
    memref::CopyOp::create(b, buffer, temporary);
    return temporary;
  }

  SmallVector<Value> split(ImplicitLocOpBuilder &b, ValueRange operands,
                           ValueRange inputs) const override {
    SmallVector<Value> slots = llvm::map_to_vector(
        inputs, [&](Value input) { return slotOfInput.lookup(input); });
    SmallVector<Value> sources(operands), parts;
    if (b.getBlock()->getParentOp() == loop)
      for (auto [source, slot] : llvm::zip_equal(sources, slots))
        if (slot)
          source = evacuate(b, source, slots);

    for (auto [source, slot] : llvm::zip_equal(sources, slots)) {
      if (!slot) {
        parts.push_back(source);
        continue;
      }
      SmallVector<Value> sizes = getDynamicSizes(b, source);
      memref::CopyOp::create(b, source,
                             view(b, slot, getDenseType(source), sizes));
      parts.append(sizes);
    }
    return parts;
  }

  Value join(ImplicitLocOpBuilder &b, Value input,
             ValueRange parts) const override {
    Value slot = slotOfInput.lookup(input);
    if (!slot)
      return parts.front();
    carriedSizes.insert_range(parts);
    return b.createOrFold<memref::CastOp>(
        input.getType(), view(b, slot, getDenseType(input), parts));
  }

  Operation *loop;
  HoistedOp &root;
  DenseSet<Value> &carriedSizes;
  DenseMap<Value, Value> slotOfInput;
};

/// Forwards each buffer that has metadata as its base buffer, offset, strides
/// and sizes, so that a dry run can follow the sizes alone.
class ForwardByReference : public ForwardedValueConverter {
public:
  explicit ForwardByReference(DenseSet<Value> &carriedSizes)
      : carriedSizes(carriedSizes) {}

private:
  SmallVector<Type> getPartTypes(Type type) const override {
    if (!hasMetadata(type))
      return {type};
    auto buffer = cast<MemRefType>(type);
    SmallVector<Type> types = {MemRefType::get({}, buffer.getElementType(),
                                               MemRefLayoutAttrInterface(),
                                               buffer.getMemorySpace())};
    types.append(1 + 2 * buffer.getRank(), IndexType::get(type.getContext()));
    return types;
  }

  SmallVector<Value> split(ImplicitLocOpBuilder &b, ValueRange operands,
                           ValueRange) const override {
    SmallVector<Value> parts;
    for (Value operand : operands) {
      if (!hasMetadata(operand.getType())) {
        parts.push_back(operand);
        continue;
      }
      auto metadata = memref::ExtractStridedMetadataOp::create(b, operand);
      llvm::append_values(parts, metadata.getBaseBuffer(),
                          metadata.getOffset());
      llvm::append_range(parts, metadata.getStrides());
      for (int64_t dim : llvm::seq(getDenseType(operand).getRank()))
        parts.push_back(memref::DimOp::create(b, operand, dim));
    }
    return parts;
  }

  Value join(ImplicitLocOpBuilder &b, Value input,
             ValueRange parts) const override {
    if (!hasMetadata(input.getType()))
      return parts.front();
    auto type = cast<MemRefType>(input.getType());
    ValueRange strides = parts.slice(2, type.getRank());
    ValueRange sizes = parts.take_back(type.getRank());
    carriedSizes.insert_range(sizes);
    return reinterpretBuffer(b, b.getLoc(), type, /*buffer=*/parts[0],
                             /*offset=*/parts[1], getAsOpFoldResult(sizes),
                             getAsOpFoldResult(strides));
  }

  DenseSet<Value> &carriedSizes;
};

} // namespace

/// Whether `root`, or control flow in it, forwards a buffer that has metadata.
static bool forwardsMetadata(Operation *root) {
  bool found = false;
  walkThroughControlFlow(root, [&](Operation *op) {
    found |= op->hasTrait<OpTrait::IsTerminator>() &&
             llvm::any_of(op->getOperandTypes(), hasMetadata);
  });
  return found;
}

HoistedOp pooling::assignSlots(Operation *op, DenseSet<Value> &carriedSizes) {
  HoistedOp root{op, {}};
  bool reusesSlots = allocates(op);
  if (!reusesSlots && !forwardsMetadata(op))
    return root;

  // A branch must not copy what it yields: the canonicaliser would turn it into
  // a select between buffers, and move that ahead of the writes to them.
  auto convert = [&](Operation *flow) {
    if (reusesSlots && isa<LoopLikeOpInterface>(flow))
      return ForwardByCopy(flow, root, carriedSizes).convert(flow);
    return ForwardByReference(carriedSizes).convert(flow);
  };
  walkThroughControlFlow(op, [&](Operation *nested) {
    if (isa<memref::DeallocOp>(nested))
      nested->erase();
    else if (auto alloc = dyn_cast<memref::AllocOp>(nested))
      hoist(root, alloc);
    else if (isControlFlow(nested))
      convert(nested);
  });
  root.op = convert(op);
  return root;
}
