//===- Gather.cpp - Bring ops together in their block ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Gather.h"

#include "../Match/Neighbours.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::pooling;

static bool isEarlier(Operation *lhs, Operation *rhs) {
  return lhs->isBeforeInBlock(rhs);
}

Operation *pooling::getLast(ArrayRef<Operation *> ops) {
  return *llvm::max_element(ops, isEarlier);
}

static bool onlyAsserts(Operation *op) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic ||
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>))
    return isa<cf::AssertOp>(op) || isMemoryEffectFree(op);
  return llvm::all_of(llvm::make_pointer_range(*generic.getBody()),
                      onlyAsserts);
}

std::optional<SmallVector<Operation *>>
pooling::findOpsInTheWay(ArrayRef<Operation *> ops, ValueRange results,
                         UnitFinder getUnit) {
  Operation *last = getLast(ops);
  Block *block = last->getBlock();
  for (Operation *op = *llvm::min_element(ops, isEarlier); op != last;
       op = op->getNextNode())
    if (!onlyAsserts(op))
      return std::nullopt;

  DenseSet<Operation *> own(llvm::from_range, ops);
  SetVector<Operation *> dependent;
  SetVector<Value> given(llvm::from_range, results);
  // These sets grow as they are read.
  for (size_t next = 0; next < given.size(); ++next) {
    for (OpOperand *read : getReads(given[next])) {
      Operation *reader = block->findAncestorOpInBlock(*read->getOwner());
      if (reader && !own.contains(reader))
        dependent.insert(reader);
      // A pad or a prologue passes the result on, perhaps to other pools too.
      else if (reader)
        given.insert_range(reader->getResults());
    }
  }
  for (size_t next = 0; next < dependent.size(); ++next) {
    Operation *op = dependent[next];
    if (own.contains(op))
      return std::nullopt;
    if (getUnit)
      dependent.insert_range(getUnit(op));
    for (Operation *user : op->getUsers())
      if (Operation *inBlock = block->findAncestorOpInBlock(*user))
        dependent.insert(inBlock);
  }

  SmallVector<Operation *> inTheWay = llvm::filter_to_vector(
      dependent, [&](Operation *op) { return isEarlier(op, last); });
  if (!llvm::all_of(inTheWay, onlyAsserts))
    return std::nullopt;
  llvm::sort(inTheWay, isEarlier);
  return inTheWay;
}

void pooling::moveBehind(ArrayRef<Operation *> ops, Operation *anchor) {
  for (Operation *op : llvm::reverse(ops))
    op->moveAfter(anchor);
}
