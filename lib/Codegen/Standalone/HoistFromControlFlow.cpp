//===- HoistFromControlFlow.cpp - Give tensors in loops their places ------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"
#include "DryRun.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Standalone/Passes.h"
#include "pooling/Codegen/Support/Faults.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetOperations.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_HOISTFROMCONTROLFLOWPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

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

namespace {
/// Moves the buffers of one top-level loop or branch into slots: allocations
/// before it, each of which serves one buffer in every iteration.
class SlotAssigner {
public:
  SlotAssigner(Operation *root, DenseSet<Value> &carriedSizes)
      : root(root), b(root->getLoc(), root), carriedSizes(carriedSizes),
        sharesSlots(allocates(root)) {}

  void assign();

  Operation *root;
  /// The slots whose size a dry run has yet to tell.
  SmallVector<Value> unsizedSlots;

private:
  Value addSlot(MemRefType type);
  void hoist(memref::AllocOp alloc);
  /// Makes the loop `op` pass on sizes in place of buffers.
  Operation *passThroughSlots(Operation *op);
  /// Makes `op` pass on irregular buffers as an address and numbers. A branch
  /// must not copy them: the canonicaliser moves a choice between buffers ahead
  /// of the writes to them.
  Operation *passInParts(Operation *op);
  Operation *rewrite(Operation *op) {
    b.setLoc(op->getLoc());
    return sharesSlots && isa<LoopLikeOpInterface>(op) ? passThroughSlots(op)
                                                       : passInParts(op);
  }
  /// These make `flow` arrive as values of `types`, from which `receiver` makes
  /// the old ones. New results need a new op, which is returned.
  using Receiver = function_ref<void(ValueRange old, ValueRange received)>;
  void retypeArguments(const Flow &flow, TypeRange types, Receiver receiver);
  Operation *retypeResults(Operation *op, const Flow &flow, TypeRange types,
                           Receiver receiver);
  /// These take a slot for each buffer in a flow, and null for other values.
  void send(Operation *sender, ArrayRef<Value> slots);
  void receive(ValueRange old, ValueRange received, ArrayRef<Value> slots);
  void sendParts(Operation *sender, size_t count);
  void receiveParts(ValueRange old, ValueRange parts);

  ImplicitLocOpBuilder b;
  DenseSet<Value> &carriedSizes;
  /// Whether an iteration may reuse the memory of a buffer that it was passed.
  bool sharesSlots;
};
} // namespace

Value SlotAssigner::addSlot(MemRefType type) {
  ImplicitLocOpBuilder before(b.getLoc(), root);
  if (type.hasStaticShape())
    return memref::AllocOp::create(before, type);
  return unsizedSlots.emplace_back(memref::AllocOp::create(
      before, MemRefType::get(ShapedType::kDynamic, b.getI8Type()),
      ValueRange{arith::ConstantIndexOp::create(before, 0)}));
}

void SlotAssigner::hoist(memref::AllocOp alloc) {
  MemRefType type = alloc.getType();
  if (type != getDenseType(alloc))
    return;
  b.setLoc(alloc.getLoc());
  b.setInsertionPoint(alloc);
  alloc.replaceAllUsesWith(
      view(b, addSlot(type), type, alloc.getDynamicSizes()));
  alloc.erase();
}

void SlotAssigner::send(Operation *sender, ArrayRef<Value> slots) {
  b.setInsertionPoint(sender);
  SmallVector<Value> sent(sender->getOperands().take_back(slots.size()));
  SmallVector<Value> operands(sender->getOperands().drop_back(slots.size()));
  // A buffer that may lie in a slot about to be written gets out of the way.
  for (Value &value : sent) {
    auto buffer = dyn_cast<TypedValue<BaseMemRefType>>(value);
    if (!buffer || !sender->hasTrait<OpTrait::IsTerminator>())
      continue;
    Value memory = memref::skipViewLikeOps(buffer);
    if (memory.getDefiningOp<memref::AllocOp>() &&
        !llvm::is_contained(slots, memory))
      continue;
    MemRefType type = getDenseType(buffer);
    value = view(b, addSlot(type), type, getDynamicSizes(b, buffer));
    memref::CopyOp::create(b, buffer, value);
  }
  for (auto [value, slot] : llvm::zip_equal(sent, slots)) {
    if (!slot) {
      operands.push_back(value);
      continue;
    }
    SmallVector<Value> sizes = getDynamicSizes(b, value);
    memref::CopyOp::create(b, value, view(b, slot, getDenseType(value), sizes));
    operands.append(sizes);
  }
  sender->setOperands(operands);
}

void SlotAssigner::receive(ValueRange old, ValueRange received,
                           ArrayRef<Value> slots) {
  for (auto [value, slot] : llvm::zip_equal(old, slots)) {
    size_t count = slot ? getDenseType(value).getNumDynamicDims() : 1;
    ValueRange own = received.take_front(count);
    received = received.drop_front(count);
    if (!slot) {
      value.replaceAllUsesWith(own.front());
      continue;
    }
    carriedSizes.insert_range(own);
    value.replaceAllUsesWith(b.createOrFold<memref::CastOp>(
        value.getType(), view(b, slot, getDenseType(value), own)));
  }
}

void SlotAssigner::retypeArguments(const Flow &flow, TypeRange types,
                                   Receiver receiver) {
  Block *block = flow.block;
  if (!block)
    return;
  unsigned end = block->getNumArguments();
  for (Type type : types)
    block->addArgument(type, b.getLoc());
  b.setInsertionPointToStart(block);
  receiver(block->getArguments().slice(end - flow.size, flow.size),
           block->getArguments().drop_front(end));
  block->eraseArguments(end - flow.size, flow.size);
}

Operation *SlotAssigner::retypeResults(Operation *op, const Flow &flow,
                                       TypeRange types, Receiver receiver) {
  if (!flow.givesResults)
    return op;
  b.setInsertionPoint(op);
  Operation *replacement = moveRegionsToLike(b, op, types);
  receiver(op->getResults(), replacement->getResults());
  op->erase();
  return replacement;
}

void SlotAssigner::sendParts(Operation *sender, size_t count) {
  b.setInsertionPoint(sender);
  SmallVector<Value> parts(sender->getOperands().drop_back(count));
  for (Value value : sender->getOperands().take_back(count)) {
    if (!isIrregular(value.getType())) {
      parts.push_back(value);
      continue;
    }
    auto buffer = memref::ExtractStridedMetadataOp::create(b, value);
    llvm::append_values(parts, buffer.getBaseBuffer(), buffer.getOffset());
    llvm::append_range(parts, buffer.getStrides());
    for (int64_t dim : llvm::seq(getDenseType(value).getRank()))
      parts.push_back(memref::DimOp::create(b, value, dim));
  }
  sender->setOperands(parts);
}

void SlotAssigner::receiveParts(ValueRange old, ValueRange parts) {
  auto take = [&](size_t count) {
    return std::exchange(parts, parts.drop_front(count)).take_front(count);
  };
  for (Value whole : old) {
    Value value = take(1).front();
    if (isIrregular(whole.getType())) {
      auto type = cast<MemRefType>(whole.getType());
      Value offset = take(1).front();
      ValueRange strides = take(type.getRank()), sizes = take(type.getRank());
      carriedSizes.insert_range(sizes);
      value = reinterpretBuffer(b, b.getLoc(), type, value, offset,
                                getAsOpFoldResult(sizes),
                                getAsOpFoldResult(strides));
    }
    whole.replaceAllUsesWith(value);
  }
}

Operation *SlotAssigner::passInParts(Operation *op) {
  for (const Flow &flow : getFlows(op)) {
    Operation *first = flow.senders.front();
    if (llvm::none_of(first->getOperands().take_back(flow.size).getTypes(),
                      isIrregular))
      continue;
    size_t numOthers = first->getNumOperands() - flow.size;
    for (Operation *sender : flow.senders)
      sendParts(sender, flow.size);
    SmallVector<Type> types(
        first->getOperands().drop_front(numOthers).getTypes());
    auto fromParts = [&](ValueRange old, ValueRange parts) {
      receiveParts(old, parts);
    };
    retypeArguments(flow, types, fromParts);
    op = retypeResults(op, flow, types, fromParts);
  }
  return op;
}

Operation *SlotAssigner::passThroughSlots(Operation *op) {
  for (const Flow &flow : getFlows(op)) {
    SmallVector<Value> slots;
    SmallVector<Type> types;
    for (OpOperand &sent : flow.getSent(flow.senders.front())) {
      auto type = dyn_cast<MemRefType>(sent.get().getType());
      slots.push_back(type ? addSlot(getDenseType(sent.get())) : Value());
      types.append(type ? type.getNumDynamicDims() : 1,
                   type ? b.getIndexType() : sent.get().getType());
    }
    auto fromSlots = [&](ValueRange old, ValueRange received) {
      receive(old, received, slots);
    };
    retypeArguments(flow, types, fromSlots);
    for (Operation *sender : flow.senders)
      send(sender, slots);
    op = retypeResults(op, flow, types, fromSlots);
  }
  return op;
}

void SlotAssigner::assign() {
  walkThroughControlFlow(root, [&](Operation *op) {
    if (isa<memref::DeallocOp>(op))
      op->erase();
    else if (auto alloc = dyn_cast<memref::AllocOp>(op))
      hoist(alloc);
    else if (isControlFlow(op))
      rewrite(op);
  });
  root = rewrite(root);
}

/// Takes the sizes that `op` asks of buffers from where those were made.
static void resolveSizes(Operation *op) {
  walkThroughControlFlow(op, [](Operation *nested) {
    auto size = dyn_cast<memref::DimOp>(nested);
    if (!size || !size.getConstantIndex())
      return;
    OpBuilder builder(size);
    size.replaceAllUsesWith(getValueOrCreateConstantIndexOp(
        builder, size.getLoc(),
        buildSize(builder, size.getSource(), *size.getConstantIndex())));
    size.erase();
  });
}

/// Returns the values of `function` that its shape function must compute.
static SmallVector<Value> getNeededAhead(func::FuncOp function,
                                         ArrayRef<SlotAssigner> roots) {
  SmallVector<Value> needed;
  for (const SlotAssigner &assigner : roots)
    for (Value slot : assigner.unsizedSlots)
      for (Operation *view : slot.getUsers())
        llvm::append_range(needed, cast<memref::ViewOp>(view).getSizes());
  for (auto alloc : function.getOps<memref::AllocOp>())
    llvm::append_range(needed, alloc.getDynamicSizes());
  for (auto assertion : function.getOps<cf::AssertOp>())
    if (assertion.getMsg() != kDividedByZero)
      needed.push_back(assertion.getArg());
  for (auto results : function.getOps<func::ReturnOp>()) {
    OpBuilder builder(results);
    for (Value result : results.getOperands())
      if (auto type = dyn_cast<MemRefType>(result.getType()))
        for (int64_t dim : llvm::seq(type.getRank()))
          if (auto size = dyn_cast<Value>(buildSize(builder, result, dim)))
            needed.push_back(size);
  }
  return needed;
}

namespace {
struct HoistFromControlFlowPass
    : pooling::impl::HoistFromControlFlowPassBase<HoistFromControlFlowPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (isKernel(function))
      return;
    walkThroughControlFlow(function, [](Operation *op) {
      auto select = dyn_cast<arith::SelectOp>(op);
      if (select && isIrregular(select.getType()))
        replaceByBranch(select);
    });

    DenseSet<Value> carriedSizes;
    std::vector<SlotAssigner> roots;
    for (Operation &op : function.getOps())
      if (isControlFlow(&op))
        roots.emplace_back(&op, carriedSizes);
    if (roots.empty())
      return;
    for (SlotAssigner &assigner : roots)
      if (needsOwnBuffers(assigner.root))
        assigner.assign();
    resolveSizes(function);

    // Data is free to change a size that the shape function does not need.
    llvm::set_intersect(carriedSizes,
                        DataDependence(function, carriedSizes)
                            .getKnownSources(getNeededAhead(function, roots)));
    DataDependence dependence(function, carriedSizes);
    // A division by such a size gets a guard in place of its assertion.
    for (auto assertion :
         llvm::make_early_inc_range(function.getOps<cf::AssertOp>()))
      if (assertion.getMsg() == kDividedByZero &&
          dependence.onData(assertion.getArg()))
        assertion.erase();
    for (const SlotAssigner &assigner : roots)
      if (failed(buildDryRun(assigner.root, assigner.unsizedSlots, dependence)))
        return signalPassFailure();
    eraseDeadOps(function);
  }
};
} // namespace
