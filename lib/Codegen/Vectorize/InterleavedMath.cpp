//===- InterleavedMath.cpp - Hide the latency of functions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Nearly every op of a power or an exponential waits for the one before it, and
// a CPU cannot look far enough ahead to start the next such function meanwhile.
//
//===----------------------------------------------------------------------===//

#include "InterleavedMath.h"

#include "pooling/Codegen/Support/ExpandMath.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::pooling;

/// A shorter function overlaps with its neighbours as it is.
constexpr int64_t kMinLongFunction = 16;

bool pooling::isLongFunction(Operation *op) {
  return estimateExpandedSize(op) >= kMinLongFunction &&
         isa<BFloat16Type, Float16Type, Float32Type>(
             getElementTypeOrSelf(op->getResult(0)));
}

/// Replaces `functions`, which do not use each other, by ops after the last.
static void expandTogether(ArrayRef<Operation *> functions) {
  Operation *next = functions.back()->getNextNode();
  OpBuilder builder(next);
  SmallVector<SmallVector<Operation *>> chains;
  size_t longest = 0;
  for (Operation *function : functions) {
    Block::iterator before = std::prev(next->getIterator());
    function->getResult(0).replaceAllUsesWith(expandMath(builder, function));
    chains.emplace_back(llvm::make_pointer_range(
        llvm::make_range(std::next(before), next->getIterator())));
    longest = std::max(longest, chains.back().size());
  }
  for (size_t step : llvm::seq(longest))
    for (ArrayRef<Operation *> chain : chains)
      if (step < chain.size())
        chain[step]->moveBefore(next);
  for (Operation *function : functions)
    function->erase();
}

static bool mayWrite(Operation *op) {
  return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
         !isMemoryEffectFree(op) && !hasSingleEffect<MemoryEffects::Read>(op);
}

/// Expands `first` with the next functions that need not wait for it, and
/// returns the op after them. What must wait moves there. So do all stores,
/// which keep their order: a tile loads nothing that it has stored.
static Operation *expandGroup(Operation *first, Operation *end,
                              size_t numTogether) {
  SmallVector<Operation *> group;
  SetVector<Operation *> late;
  for (Operation *op = first; op != end && group.size() < numTogether;
       op = op->getNextNode()) {
    bool mustWait = containsOp(op, [&](Operation *inner) {
      return mayWrite(inner) ||
             llvm::any_of(inner->getOperands(), [&](Value operand) {
               return late.contains(operand.getDefiningOp());
             });
    });
    if (!mustWait && isLongFunction(op))
      group.push_back(op);
    if (mustWait || isLongFunction(op))
      late.insert(op);
  }

  Operation *next = group.back()->getNextNode();
  for (Operation *op : late) {
    if (op == group.back())
      break;
    if (!llvm::is_contained(group, op))
      op->moveBefore(next);
  }
  next = group.back()->getNextNode();
  expandTogether(group);
  return next;
}

void pooling::expandLongFunctions(Operation *first, Operation *end,
                                  size_t numTogether) {
  for (Operation *op = first; op != end; op = op->getNextNode())
    for (Region &region : op->getRegions())
      for (Block &block : region)
        expandLongFunctions(&block.front(), &block.back(), numTogether);
  for (Operation *op = first; op != end;)
    op = isLongFunction(op) ? expandGroup(op, end, numTogether)
                            : op->getNextNode();
}
