//===- SharedOps.cpp - Elementwise ops with several readers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "SharedOps.h"

#include "../Match/Neighbours.h"
#include "Gather.h"

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Support/LocalCleanUp.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace mlir::pooling;

/// Storing and loading an element costs about as much as this many ops.
constexpr size_t kMaxRepeatedOps = 6;
/// A larger body would make each tile's code too large.
constexpr size_t kMaxMergedOps = 512;

static bool isPoolResult(Value tensor) {
  auto op = skipCasts(tensor).getDefiningOp<linalg::GenericOp>();
  return op && op.getNumReductionLoops() != 0;
}

bool pooling::isCheapToRepeat(linalg::GenericOp op) {
  SmallVector<OpOperand *> full =
      llvm::filter_to_vector(op.getDpsInputOperands(), [&](OpOperand *input) {
        return op.getMatchingIndexingMap(input).isIdentity();
      });
  // A pool's epilogue runs once for each element anyway.
  return op.getNumResults() == 1 && full.size() == 1 &&
         !isPoolResult(full.front()->get()) &&
         op.getBody()->getOperations().size() - 1 <= kMaxRepeatedOps &&
         llvm::none_of(*op.getBody(), callsLibrary) &&
         llvm::any_of(getReads(op.getResult(0)), mayBeReadByPool);
}

/// Replaces `ops`, which are in order, by one op after the last of them.
static void merge(ArrayRef<linalg::GenericOp> ops) {
  linalg::GenericOp last = ops.back();
  ImplicitLocOpBuilder b(last.getLoc(), last);
  auto isOwn = [&](Operation *op) { return llvm::is_contained(ops, op); };
  SetVector<std::pair<Value, AffineMap>> inputs;
  SmallVector<Value> results, inits;
  for (linalg::GenericOp op : ops) {
    for (OpOperand *input : op.getDpsInputOperands())
      if (!isOwn(input->get().getDefiningOp()))
        inputs.insert({input->get(), op.getMatchingIndexingMap(input)});
    for (OpResult result : op->getResults()) {
      if (llvm::all_of(result.getUsers(), isOwn))
        continue;
      results.push_back(result);
      inits.push_back(op.getTiedOpOperand(result)->get());
    }
  }
  SmallVector<AffineMap> maps(llvm::make_second_range(inputs));
  maps.append(inits.size(), b.getMultiDimIdentityMap(last.getNumLoops()));

  auto merged = linalg::GenericOp::create(
      b, TypeRange(ValueRange(inits)),
      llvm::to_vector(llvm::make_first_range(inputs)), inits, maps,
      last.getIteratorTypesArray(),
      [&](OpBuilder &body, Location loc, ValueRange arguments) {
        IRMapping copies;
        DenseMap<Value, Value> elements;
        for (linalg::GenericOp op : ops) {
          for (OpOperand *input : op.getDpsInputOperands()) {
            Value element = elements.lookup(input->get());
            std::pair key(input->get(), op.getMatchingIndexingMap(input));
            copies.map(
                op.getMatchingBlockArgument(input),
                element ? element
                        : arguments[llvm::find(inputs, key) - inputs.begin()]);
          }
          for (Operation &scalar : op.getBody()->without_terminator())
            body.clone(scalar, copies);
          for (auto [result, yielded] : llvm::zip_equal(
                   op.getResults(), op.getBody()->back().getOperands()))
            elements[result] = copies.lookupOrDefault(yielded);
        }
        linalg::YieldOp::create(body, loc,
                                llvm::map_to_vector(results, [&](Value result) {
                                  return elements.at(result);
                                }));
      });
  for (auto [result, own] : llvm::zip_equal(results, merged.getResults()))
    result.replaceUsesWithIf(
        own, [&](OpOperand &use) { return !isOwn(use.getOwner()); });
  gatherCasts(merged);
  eraseIfDead(llvm::to_vector_of<Operation *>(ops));
}

/// Returns, for each op of `block`, the most steps on a path to it that cannot
/// be merged away. Ops of one depth can merge without forming a cycle.
static DenseMap<Operation *, unsigned>
findDepths(Block &block, function_ref<bool(OpOperand &)> canMerge) {
  DenseMap<Operation *, unsigned> depths;
  for (Operation &op : block) {
    unsigned depth = 0;
    op.walk([&](Operation *nested) {
      for (OpOperand &operand : nested->getOpOperands())
        if (auto known = depths.find(operand.get().getDefiningOp());
            known != depths.end())
          depth = std::max(depth, known->second + !canMerge(operand));
    });
    depths[&op] = depth;
  }
  return depths;
}

static bool canBeMerged(linalg::GenericOp op) {
  auto isUnread = [](Value argument) { return argument.use_empty(); };
  bool isPrologue = isCheapToRepeat(op) &&
                    llvm::all_of(getReads(op.getResult(0)), mayBeReadByPool);
  // A schedule that is already there may have no room for more results.
  bool followsSchedule = llvm::any_of(op.getDpsInputs(), [](Value input) {
    Operation *producer = input.getDefiningOp();
    return producer && producer->hasAttr(getScheduleAttrName());
  });
  return !isPrologue && !followsSchedule && isPure(op) &&
         op.getNumReductionLoops() == 0 &&
         llvm::all_of(op.getRegionOutputArgs(), isUnread) &&
         llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
           return op.getMatchingIndexingMap(&init).isIdentity();
         });
}

static void mergeInBlock(Block &block, ArrayRef<linalg::GenericOp> ops) {
  DenseSet<Operation *> candidates(llvm::from_range, ops);
  auto readsInPlace = [&](OpOperand &use) {
    auto reader = dyn_cast<linalg::GenericOp>(use.getOwner());
    return candidates.contains(reader) && reader.isDpsInput(&use) &&
           reader.getMatchingIndexingMap(&use).isIdentity();
  };
  // Ops that only give sizes, fills or casts do not deepen a path.
  DenseMap<Operation *, unsigned> depths =
      findDepths(block, [&](OpOperand &use) {
        Operation *producer = use.get().getDefiningOp();
        return candidates.contains(producer)
                   ? readsInPlace(use)
                   : !isa<linalg::LinalgOp>(producer) ||
                         isa<linalg::FillOp>(producer);
      });

  llvm::EquivalenceClasses<Operation *> classes;
  for (linalg::GenericOp op : ops) {
    classes.insert(op);
    for (OpOperand *input : op.getDpsInputOperands()) {
      Operation *producer = input->get().getDefiningOp();
      if (!readsInPlace(*input))
        continue;
      if (candidates.contains(producer) && depths.at(producer) == depths.at(op))
        classes.unionSets(op, producer);
      if (!isPoolResult(input->get()))
        continue;
      for (Value result : producer->getResults())
        for (OpOperand &use : result.getUses())
          if (readsInPlace(use) && depths.at(use.getOwner()) == depths.at(op))
            classes.unionSets(op, use.getOwner());
    }
  }

  llvm::MapVector<Operation *, SmallVector<linalg::GenericOp>> sets;
  for (linalg::GenericOp op : ops)
    sets[classes.getLeaderValue(op)].push_back(op);
  for (MutableArrayRef<linalg::GenericOp> set : llvm::make_second_range(sets)) {
    llvm::sort(set, [](Operation *lhs, Operation *rhs) {
      return lhs->isBeforeInBlock(rhs);
    });
    size_t size = 0;
    SmallVector<Value> results;
    for (linalg::GenericOp op : set) {
      size += op.getBody()->getOperations().size();
      llvm::append_range(results, op.getResults());
    }
    if (set.size() == 1 || size > kMaxMergedOps)
      continue;
    if (auto inTheWay =
            findOpsInTheWay(llvm::to_vector_of<Operation *>(set), results)) {
      moveBehind(*inTheWay, set.back());
      merge(set);
    }
  }
}

void pooling::mergeSharedOps(ArrayRef<linalg::GenericOp> ops) {
  llvm::MapVector<Block *, SmallVector<linalg::GenericOp>> blocks;
  for (linalg::GenericOp op : ops)
    if (canBeMerged(op))
      blocks[op->getBlock()].push_back(op);
  for (auto &[block, own] : blocks)
    mergeInBlock(*block, own);
}
