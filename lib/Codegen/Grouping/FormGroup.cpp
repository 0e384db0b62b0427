//===- FormGroup.cpp - Give a group the form of one nest ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "FormGroup.h"

#include "../Builders/Mask.h"
#include "../Match/Neighbours.h"
#include "../Schedule/Candidate.h"
#include "../Tiling/Sweeps.h"
#include "GroupCost.h"

#include "pooling/Codegen/Support/LocalCleanUp.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::pooling;

/// A smaller tile spends too much of its time on its loop.
constexpr int64_t kMinTileVectors = 4;
constexpr int64_t kMaxGpuTaps = 49;

std::optional<SmallVector<Operation *>>
pooling::findOpsInTheWay(ArrayRef<Member> members, UnitFinder getUnit) {
  SmallVector<Operation *> ops;
  SmallVector<Value> results;
  for (const Member &member : members) {
    ops.append(member.ops);
    llvm::append_range(results, member.getResults());
  }
  return findOpsInTheWay(ops, results, getUnit);
}

void pooling::markMember(const Member &member, GroupAttr mark) {
  SmallVector<linalg::GenericOp> ops{member.getMainOp()};
  if (member.pool)
    ops.append(member.pool->epilogue);
  for (Operation *op : ops)
    if (mark)
      op->setDiscardableAttr(getGroupAttrName(), mark);
    else
      op->removeDiscardableAttr(getGroupAttrName());
}

//===----------------------------------------------------------------------===//
// Schedules
//===----------------------------------------------------------------------===//

/// A member's tile is the one for a pool of the size of its part of a box,
/// whose input is in a cache.
static ScheduleAttr scheduleOnCpu(const GroupLayout &layout, unsigned number) {
  const Pool &whole = *layout.group.members[number].pool;
  Pool part = whole;
  for (auto [index, dim] : llvm::enumerate(part.dims)) {
    // A part must have its lanes along the same dimension as the whole.
    if (layout.box[index] == 0 || (index == whole.getInnermostDim() &&
                                   layout.getLength(number, index) == 1))
      continue;
    dim.window.outputSize = layout.getLength(number, index);
    dim.window.inputSize = dim.window.span(dim.window.outputSize) -
                           dim.window.low -
                           dim.window.high.getConstant().value_or(0);
    dim.window.inputSize = max(dim.window.inputSize, dim.window.outputSize);
  }
  Candidate candidate = chooseCpuSchedule(part, layout.target);
  Candidate alone = chooseCpuSchedule(whole, layout.target);
  if (candidate.hasTwoSweeps)
    candidate = alone;
  candidate.task.clear();
  if (candidate.laneUse == LaneUse::Taps)
    candidate.lanes =
        std::min(candidate.lanes,
                 getBoxUnit(layout.group, candidate.innermost, layout.target));
  // Only the first member that reads a tensor waits for memory.
  bool isFirstReader =
      !layout.buffers.contains(whole.source) &&
      llvm::none_of(ArrayRef(layout.group.members).take_front(number),
                    [&](const Member &earlier) {
                      return earlier.pool->source == whole.source;
                    });
  candidate.prefetch = isFirstReader ? alone.prefetch : 0;
  if (candidate.laneUse == LaneUse::Outputs && candidate.lanes > 1 &&
      candidate.countTaps() == 1 && !whole.hasTables && whole.epilogue.empty())
    candidate.setEvenTile(candidate.getRow().dim,
                          kMinTileVectors * candidate.lanes /
                              candidate.getRow().pixelSize);
  return candidate.getAttr();
}

/// Each thread of the block computes one vector at a time.
static ScheduleAttr scheduleOnGpu(const GroupLayout &layout, unsigned number) {
  const Pool &pool = *layout.group.members[number].pool;
  Candidate alone = chooseGpuSchedule(pool, layout.target);
  Candidate candidate(pool, layout.target);
  candidate.block = std::min<int64_t>(layout.target.getMaxBlock(), 256);
  candidate.unrollUpTo(kMaxGpuTaps, kMaxGpuTaps);
  if (alone.laneUse == LaneUse::Outputs && !alone.copiesPlanes &&
      isUnrolled(pool, candidate.unroll, candidate.innermost) &&
      keepsVectorsAligned(layout, number))
    candidate.tile[candidate.innermost] = candidate.lanes = alone.lanes;
  return candidate.getAttr();
}

//===----------------------------------------------------------------------===//
// Members
//===----------------------------------------------------------------------===//

namespace {
class GroupFormer {
public:
  GroupFormer(Block &block, GroupAttr mark, TargetAttr target)
      : block(block), mark(mark), target(target) {}
  std::optional<Group> form();

private:
  SmallVector<linalg::GenericOp> findMarked(bool reductions) const;
  Group match() const;
  Value createCopy(ImplicitLocOpBuilder &b, Value tensor,
                   Value init = {}) const;
  void copyFor(ArrayRef<OpOperand *> reads, Value tensor, Operation *after,
               Value init = {}) const;

  void makePoolsOfElementwiseOps() const;
  void separateLargeWindows() const;
  void copyResults(const GroupLayout &layout) const;
  void copyConcatenatedInputs(const Group &group) const;

  Block &block;
  GroupAttr mark;
  TargetAttr target;
};
} // namespace

SmallVector<linalg::GenericOp> GroupFormer::findMarked(bool reductions) const {
  return llvm::filter_to_vector(
      block.getOps<linalg::GenericOp>(), [&](linalg::GenericOp op) {
        return op->getDiscardableAttr(getGroupAttrName()) == mark &&
               (op.getNumReductionLoops() != 0) == reductions;
      });
}

Group GroupFormer::match() const {
  return Group(matchMembers(findMarked(/*reductions=*/true)));
}

/// Returns the result of a member whose windows have one tap.
Value GroupFormer::createCopy(ImplicitLocOpBuilder &b, Value tensor,
                              Value init) const {
  auto type = cast<RankedTensorType>(tensor.getType());
  Type element = type.getElementType();
  unsigned rank = type.getRank();
  AffineMap outputs = b.getMultiDimIdentityMap(rank + 1).dropResult(rank);
  AffineExpr tap = b.getAffineDimExpr(rank);
  AffineMap taps =
      outputs.replace(b.getAffineDimExpr(0), b.getAffineDimExpr(0) + tap,
                      rank + 1, /*numResultSyms=*/0);
  SmallVector<utils::IteratorType> loops(rank, utils::IteratorType::parallel);
  loops.push_back(utils::IteratorType::reduction);

  Value zero = castSign(
      b, element,
      arith::ConstantOp::create(b, b.getZeroAttr(getSignless(element))));
  Value start =
      linalg::FillOp::create(b, zero, init ? init : createEmptyLike(b, tensor))
          .getResult(0);
  Value window = tensor::EmptyOp::create(b, ArrayRef<int64_t>{1}, element);
  auto copy = linalg::GenericOp::create(
      b, start.getType(), ValueRange{tensor, window}, start,
      ArrayRef{taps, AffineMap::get(rank + 1, 0, tap), outputs}, loops,
      [](OpBuilder &body, Location loc, ValueRange arguments) {
        linalg::YieldOp::create(body, loc, arguments.front());
      });
  copy->setDiscardableAttr(getGroupAttrName(), mark);
  return copy.getResult(0);
}

/// Makes `reads` of `tensor` read a copy.
void GroupFormer::copyFor(ArrayRef<OpOperand *> reads, Value tensor,
                          Operation *after, Value init) const {
  ImplicitLocOpBuilder b(after->getLoc(), after->getNextNode());
  Value copy = createCopy(b, tensor, init);
  for (OpOperand *read : reads) {
    Value own = b.createOrFold<tensor::CastOp>(read->get().getType(), copy);
    // A border reads the source of its pad again.
    if (auto pad = dyn_cast<tensor::PadOp>(read->getOwner()))
      pad.walk([&](tensor::ExtractOp border) {
        if (skipCasts(border.getTensor()) == skipCasts(read->get()))
          border.getTensorMutable().assign(own);
      });
    read->set(own);
  }
  resolveResultSizes(tensor.getDefiningOp() ? tensor.getDefiningOp() : after);
}

/// An op that no pool can take becomes the epilogue of a copy.
void GroupFormer::makePoolsOfElementwiseOps() const {
  for (linalg::GenericOp op : findMarked(/*reductions=*/false)) {
    // An earlier copy may have taken it into its epilogue.
    if (llvm::any_of(matchMembers(findMarked(/*reductions=*/true)),
                     [&](const Member &member) {
                       return llvm::is_contained(member.ops, op);
                     }))
      continue;
    OpOperand *input = getFullInput(op);
    ImplicitLocOpBuilder b(op.getLoc(), op);
    input->set(createCopy(b, input->get()));
  }
}

/// Gives `pool` a pad and a prologue that no other pool reads.
static void unshare(const Pool &pool) {
  OpBuilder b(pool.reduction);
  SmallVector<Operation *> before =
      llvm::filter_to_vector(pool.getAllOps(), [&](Operation *op) {
        return op->getBlock() == pool.reduction->getBlock() &&
               op->isBeforeInBlock(pool.reduction) && !isa<linalg::FillOp>(op);
      });
  llvm::sort(before, std::mem_fn(&Operation::isBeforeInBlock));
  IRMapping copies;
  for (Operation *op : before)
    b.clone(*op, copies);
  for (OpOperand &operand : pool.reduction->getOpOperands())
    operand.set(copies.lookupOrDefault(operand.get()));
  eraseIfDead(before);
}

/// The two sweeps of a large window become two members.
void GroupFormer::separateLargeWindows() const {
  for (linalg::GenericOp reduction : findMarked(/*reductions=*/true)) {
    Pool pool = llvm::cantFail(Pool::match(reduction));
    Candidate alone = chooseSchedule(pool, target);
    if (!alone.hasTwoSweeps)
      continue;
    ImplicitLocOpBuilder b(reduction.getLoc(), reduction);
    SmallVector<Operation *> before =
        llvm::filter_to_vector(pool.getAllOps(), llvm::IsaPred<tensor::PadOp>);
    Sweeps::Pools sweeps = Sweeps::separate(BoundPool(
        ScheduledPool(b, pool, alone.getAttr(), target, alone.getRow())));
    for (Operation *sweep : {sweeps.rows.reduction, sweeps.columns.reduction}) {
      sweep->removeDiscardableAttr(getScheduleAttrName());
      sweep->setDiscardableAttr(getGroupAttrName(), mark);
    }
    resolveResultSizes(before);
    eraseIfDead(reduction.getOperation());
  }
}

/// Returns the tensor that the ops of `member` name as the place of `result`.
static Value getDestination(const Member &member, Value result) {
  for (Operation *op = result.getDefiningOp();
       llvm::is_contained(member.ops, op) ||
       isa_and_present<linalg::FillOp>(op);
       op = result.getDefiningOp())
    result = cast<DestinationStyleOpInterface>(op)
                 .getTiedOpOperand(cast<OpResult>(result))
                 ->get();
  return result;
}

void GroupFormer::copyResults(const GroupLayout &layout) const {
  const Group &group = layout.group;
  for (Value result : llvm::make_first_range(layout.buffers)) {
    SmallVector<OpOperand *> outside =
        llvm::filter_to_vector(getReads(result), [&](OpOperand *read) {
          return !group.contains(read->getOwner());
        });
    if (outside.empty())
      continue;
    const Member &member = group.members[group.producers.at(result)];
    Value init = getDestination(member, result);
    bool isOwnPlace = init.getType() == result.getType() &&
                      !group.producers.contains(skipCasts(init));
    copyFor(outside, result, member.last, isOwnPlace ? init : Value());
  }
}

/// A box that reads an input anyway can also copy it next to its results.
void GroupFormer::copyConcatenatedInputs(const Group &group) const {
  SetVector<Operation *> concatenations;
  for (const Member &member : group.members)
    for (Value result : member.getResults())
      for (OpOperand *read : getReads(result))
        if (isa<tensor::ConcatOp>(read->getOwner()))
          concatenations.insert(read->getOwner());
  for (Operation *concat : concatenations) {
    for (OpOperand &operand : concat->getOpOperands()) {
      Value tensor = skipCasts(operand.get());
      const Member *reader =
          llvm::find_if(group.members, [&](const Member &member) {
            return member.pool->source == tensor &&
                   member.shape ==
                       cast<ShapedType>(tensor.getType()).getShape();
          });
      if (reader != group.members.end() && !group.producers.contains(tensor) &&
          concat->getBlock() == &block && reader->last->isBeforeInBlock(concat))
        copyFor(&operand, tensor, reader->last);
    }
  }
}

std::optional<Group> GroupFormer::form() {
  makePoolsOfElementwiseOps();
  separateLargeWindows();
  for (linalg::GenericOp reduction : findMarked(/*reductions=*/true))
    unshare(llvm::cantFail(Pool::match(reduction)));

  Group planned = match();
  std::optional<BoxChoice> choice = chooseBox(planned, target);
  if (!choice) {
    for (const Member &member : planned.members)
      markMember(member, nullptr);
    return std::nullopt;
  }
  copyResults(GroupLayout(planned, choice->box, target));
  copyConcatenatedInputs(match());

  Group group = match();
  GroupLayout layout(group, choice->box, target);
  for (auto [number, member] : llvm::enumerate(group.members)) {
    markMember(member, GroupAttr::get(mark.getContext(), mark.getNumber(),
                                      choice->box));
    member.pool->reduction->setDiscardableAttr(
        getScheduleAttrName(),
        (target.isGpu() ? scheduleOnGpu : scheduleOnCpu)(layout, number));
  }
  return group;
}

std::optional<Group> pooling::formGroup(Block &block, GroupAttr mark,
                                        TargetAttr target) {
  return GroupFormer(block, mark, target).form();
}
