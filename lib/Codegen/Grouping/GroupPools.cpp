//===- GroupPools.cpp - Choose the pools that share a nest ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "../Match/Neighbours.h"
#include "../Schedule/Remarks.h"
#include "FormGroup.h"
#include "GroupCost.h"

#include "pooling/Codegen/Support/LocalCleanUp.h"
#include "pooling/Codegen/Target/Targets.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InterleavedRange.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_GROUPPOOLSPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Bounds the time that the search takes, and the code of one nest.
constexpr size_t kMaxMembers = 32;
/// A group saves workspace, and later members often gain from it. So a member
/// joins even at this factor, while the group as a whole is within it too.
constexpr double kMaxLoss = 1.1;

/// Returns, in order, the pools of `reductions`, and the elementwise ops that
/// follow from them or that only they read.
static SmallVector<Member, 0>
findMembers(ArrayRef<linalg::GenericOp> reductions) {
  SmallVector<Member, 0> members = matchMembers(reductions);
  DenseSet<Operation *> taken;
  for (const Member &member : members)
    taken.insert_range(member.ops);
  Block *block = reductions.front()->getBlock();
  auto isTaken = [&](Operation *op) {
    return op && taken.contains(block->findAncestorOpInBlock(*op));
  };
  auto add = [&](linalg::GenericOp op) {
    if (taken.contains(op) || op->hasAttr(getGroupAttrName()))
      return;
    if (std::optional<Member> member = Member::get(op)) {
      members.push_back(std::move(*member));
      taken.insert(op);
    }
  };

  SmallVector<linalg::GenericOp> ops(block->getOps<linalg::GenericOp>());
  for (linalg::GenericOp op : ops)
    if (llvm::any_of(op.getDpsInputs(), [&](Value input) {
          return isTaken(skipCasts(input).getDefiningOp());
        }))
      add(op);
  for (linalg::GenericOp op : llvm::reverse(ops))
    if (llvm::all_of(op.getResults(), [&](Value result) {
          return llvm::all_of(getReads(result), [&](OpOperand *read) {
            return isTaken(read->getOwner());
          });
        }))
      add(op);
  llvm::sort(members, [](const Member &lhs, const Member &rhs) {
    return lhs.last->isBeforeInBlock(rhs.last);
  });
  return members;
}

/// Whether `later` reads a result of `earlier`, or both are pools over one
/// input.
static bool areRelated(const Member &earlier, const Member &later) {
  auto isSibling = [&](Value tensor) {
    auto getShape = [](Value value) {
      return cast<ShapedType>(value.getType()).getShape();
    };
    return earlier.pool && later.pool &&
           getShape(tensor) == getShape(later.pool->source) &&
           llvm::any_of(earlier.reads, [&](const Member::Read &read) {
             return read.tensor == tensor;
           });
  };
  return earlier.shape.size() == later.shape.size() &&
         llvm::any_of(later.reads, [&](const Member::Read &read) {
           return read.tensor.getDefiningOp() == earlier.last ||
                  isSibling(read.tensor);
         });
}

namespace {
/// Members that are to share a nest.
struct Cluster {
  SmallVector<Member, 0> members;
  /// Their main and last ops.
  SmallVector<Operation *> ops;
  /// The time of their nest, and that of one nest for each.
  double time = 0, timeApart = 0;
};

/// Lets each member of one block in turn join the clusters that it is related
/// to, if that is estimated to be faster.
class Clusterer {
public:
  explicit Clusterer(TargetAttr target) : target(target) {}

  void add(const Member &member);
  void reportCuts() const;
  ArrayRef<Operation *> getUnit(Operation *op) const {
    auto own = owners.find(op);
    return own == owners.end() ? ArrayRef<Operation *>()
                               : clusters[own->second].ops;
  }

  /// Those that have joined another are empty.
  std::vector<Cluster> clusters;

private:
  /// Moves `others` into cluster `own`, or says why not.
  llvm::Error join(size_t own, ArrayRef<size_t> others);

  struct Cut {
    Operation *earlier, *later;
    std::string reason;
  };
  TargetAttr target;
  DenseMap<Operation *, size_t> owners;
  std::vector<Cut> cuts;
};
} // namespace

llvm::Error Clusterer::join(size_t own, ArrayRef<size_t> others) {
  Cluster joined = clusters[own];
  for (size_t other : others) {
    joined.members.append(clusters[other].members);
    joined.ops.append(clusters[other].ops);
    joined.time += clusters[other].time;
    joined.timeApart += clusters[other].timeApart;
  }
  if (joined.members.size() > kMaxMembers)
    return llvm::createStringError("a group has at most %zu members",
                                   kMaxMembers);
  if (!findOpsInTheWay(joined.members,
                       [&](Operation *op) { return getUnit(op); }))
    return llvm::createStringError(
        "an op between the two has an effect, or needs one and gives the other "
        "an input");
  std::optional<BoxChoice> choice = chooseBox(Group(joined.members), target);
  if (!choice)
    return llvm::createStringError("no box of both fits in " +
                                   Twine(target.getScratchBytes()) +
                                   " bytes of scratch memory");
  if (choice->time > kMaxLoss * std::min(joined.time, joined.timeApart))
    return llvm::createStringError(
        llvm::formatv("in boxes of {0}, both would take {1:F2} times as long",
                      llvm::interleaved_array(choice->box).str(),
                      choice->time / joined.time));

  joined.time = choice->time;
  for (Operation *op : joined.ops)
    owners[op] = own;
  for (size_t other : others)
    clusters[other] = {};
  clusters[own] = std::move(joined);
  return llvm::Error::success();
}

void Clusterer::add(const Member &member) {
  SmallVector<size_t> related =
      llvm::filter_to_vector(llvm::seq(clusters.size()), [&](size_t other) {
        return llvm::any_of(
            clusters[other].members,
            [&](const Member &earlier) { return areRelated(earlier, member); });
      });
  size_t own = clusters.size();
  double time = estimateTimeAlone(member, target);
  clusters.push_back({{member}, {member.getMainOp(), member.last}, time, time});
  owners[member.getMainOp()] = owners[member.last] = own;
  if (related.size() > 1 && !llvm::errorToBool(join(own, related)))
    return;
  for (size_t other : llvm::reverse(related))
    if (llvm::Error error = join(own, other))
      cuts.push_back({clusters[other].ops.front(), member.getMainOp(),
                      toString(std::move(error))});
}

void Clusterer::reportCuts() const {
  for (const Cut &cut : cuts)
    if (owners.at(cut.earlier) != owners.at(cut.later))
      remark::missed(cut.later->getLoc(), describeRemark("GroupCut", cut.later))
          << remark::reason("{0}", cut.reason);
}

static void reportGroup(const Group &group, TargetAttr target) {
  Operation *op = group.members.front().getMainOp();
  auto mark = op->getAttrOfType<GroupAttr>(getGroupAttrName());
  remark::passed(op->getLoc(), describeRemark("Grouped", op))
      << remark::metric("Group", Attribute(mark))
      << remark::metric("Members", group.members.size())
      << remark::metric("ScratchBytes",
                        GroupLayout(group, mark.getBox(), target).scratchBytes);
}

/// Moves what needs a result of `group` behind it. Other groups move whole.
static void clearWay(const Group &group) {
  Operation *last = group.members.back().last;
  DenseMap<Attribute, SmallVector<Operation *>> units;
  for (Operation &op : *last->getBlock())
    if (Attribute mark = op.getDiscardableAttr(getGroupAttrName()))
      units[mark].push_back(&op);
  auto getUnit = [&](Operation *op) -> ArrayRef<Operation *> {
    return units[op->getDiscardableAttr(getGroupAttrName())];
  };
  if (auto inTheWay = findOpsInTheWay(group.members, getUnit))
    moveBehind(*inTheWay, last);
}

/// Returns the number of groups that it has formed.
static int64_t groupBlock(Block &block,
                          ArrayRef<linalg::GenericOp> reductions) {
  TargetAttr target = getTargetOrDefault(reductions.front(), TargetKind::Cpu);
  SmallVector<Operation *> ops;
  for (const Member &member : findMembers(reductions))
    ops.append(member.ops);
  if (ops.empty())
    return 0;
  resolveResultSizes(ops);
  Clusterer clusterer(target);
  for (const Member &member : findMembers(reductions))
    clusterer.add(member);
  clusterer.reportCuts();

  int64_t number = 0;
  for (Operation &op : block)
    if (auto mark = op.getAttrOfType<GroupAttr>(getGroupAttrName()))
      number = std::max(number, mark.getNumber() + 1);
  // Forming a group replaces ops that others share, so all are marked first.
  SmallVector<GroupAttr> marks;
  for (const Cluster &cluster : clusterer.clusters) {
    if (cluster.members.size() < 2 ||
        llvm::none_of(cluster.members, [](const Member &member) {
          return member.pool.has_value();
        }))
      continue;
    marks.push_back(GroupAttr::get(target.getContext(), number++, {}));
    for (const Member &member : cluster.members)
      markMember(member, marks.back());
  }

  int64_t numGroups = 0;
  for (GroupAttr mark : marks) {
    std::optional<Group> group = formGroup(block, mark, target);
    if (!group)
      continue;
    clearWay(*group);
    reportGroup(*group, target);
    ++numGroups;
  }
  return numGroups;
}

namespace {
struct GroupPoolsPass : pooling::impl::GroupPoolsPassBase<GroupPoolsPass> {
  using Base::Base;

  void runOnOperation() override {
    llvm::MapVector<Block *, SmallVector<linalg::GenericOp>> blocks;
    // A schedule that is already there is for a nest of its own, or a group.
    for (linalg::LinalgOp op : findReductions(getOperation(), allReductions))
      if (!op->hasAttr(getScheduleAttrName()) &&
          !op->hasAttr(getGroupAttrName()))
        if (std::optional<linalg::GenericOp> generic =
                llvm::expectedToOptional(generalizePool(op)))
          blocks[(*generic)->getBlock()].push_back(*generic);
    for (auto &[block, reductions] : blocks)
      numGroups += groupBlock(*block, reductions);
  }
};
} // namespace
