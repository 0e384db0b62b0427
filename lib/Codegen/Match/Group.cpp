//===- Group.cpp - Pools that are computed box by box ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Group.h"

#include "Body.h"
#include "Neighbours.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

//===----------------------------------------------------------------------===//
// Members
//===----------------------------------------------------------------------===//

static bool hasStaticWindows(const PoolDim &dim) {
  if (dim.inverse)
    return dim.inverse->windows.stride == 1;
  return dim.outputLoop && !dim.isWhole && !dim.start &&
         dim.window.kernel.getConstant() && dim.window.low.getConstant();
}

/// Returns the taps of a range of outputs. A guard moves a tap to the tensor's
/// edge, so each range must hold a valid one.
static std::optional<Reach> getTapReach(const PoolDim &dim) {
  if (!hasStaticWindows(dim))
    return std::nullopt;
  const WindowAxis &window = dim.inverse ? dim.inverse->windows : dim.window;
  int64_t extent = window.extent().getConstant().value_or(INT64_MAX);
  int64_t low = window.low.getStatic();
  if (extent > kMaxBoxSize || low < 0 || low >= extent)
    return std::nullopt;
  if (dim.inverse)
    return Reach{1, extent - 1 - low, low};
  // A border must show each window only what the window spans.
  int64_t depth = std::max(low, window.high.getConstant().value_or(extent));
  if (window.hasBorder() &&
      (window.border == Border::Wrap || depth >= extent ||
       (window.border == Border::Reflect && 2 * depth >= extent)))
    return std::nullopt;
  if (window.high.getConstant().value_or(extent) >= extent &&
      !window.hasNoEmptyWindow())
    return std::nullopt;
  return Reach{window.stride, low,
               std::max<int64_t>(extent - window.stride - low, 0)};
}

namespace {
/// Collects what the ops of one member read.
struct ReadFinder {
  void addOperands(linalg::GenericOp op);
  void addExtracts(linalg::GenericOp op);
  /// Adds a read whose coordinates have the reach that `getReach` gives.
  void add(Value tensor, function_ref<std::optional<Reach>(unsigned)> getReach);

  /// The loop of `op` along `dim`, and where it runs.
  std::optional<unsigned> getLoop(linalg::GenericOp op, unsigned dim) const {
    return pool && op == pool->reduction ? pool->dims[dim].outputLoop : dim;
  }
  std::optional<Reach> getLoopReach(linalg::GenericOp op, unsigned dim) const {
    return pool && op == pool->prologue ? getTapReach(pool->dims[dim])
                                        : Reach();
  }

  Member &member;
  const std::optional<Pool> &pool = member.pool;
};
} // namespace

void ReadFinder::add(Value tensor,
                     function_ref<std::optional<Reach>(unsigned)> getReach) {
  tensor = skipCasts(tensor);
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type || llvm::is_contained(member.ops, tensor.getDefiningOp()))
    return;
  Member::Read read{tensor, {}};
  read.reach.resize(member.shape.size());
  if (type.getShape().size() == member.shape.size())
    for (auto [dim, reach] : llvm::enumerate(read.reach))
      reach = getReach(dim);
  member.reads.push_back(read);
}

void ReadFinder::addOperands(linalg::GenericOp op) {
  for (OpOperand &operand : op->getOpOperands()) {
    Value inBody = op.getMatchingBlockArgument(&operand);
    bool isFilled =
        pool && op == pool->reduction && op.isDpsInit(&operand) &&
        pool->getFillValue(operand.getOperandNumber() - op.getNumDpsInputs());
    if (inBody.use_empty() || isFilled || (pool && inBody == pool->tap))
      continue;
    add(operand.get(), [&](unsigned dim) -> std::optional<Reach> {
      auto loop = dyn_cast<AffineDimExpr>(
          op.getMatchingIndexingMap(&operand).getResult(dim));
      if (!loop || loop.getPosition() != getLoop(op, dim))
        return std::nullopt;
      return getLoopReach(op, dim);
    });
  }
}

void ReadFinder::addExtracts(linalg::GenericOp op) {
  op.walk([&](tensor::ExtractOp read) {
    add(read.getTensor(), [&](unsigned dim) -> std::optional<Reach> {
      Value index = read.getIndices()[dim];
      if (pool && index == pool->dims[dim].position)
        return getTapReach(pool->dims[dim]);
      std::optional<unsigned> loop = getLoop(op, dim);
      if (!loop || !isIndexOf(op, index, *loop))
        return std::nullopt;
      return getLoopReach(op, dim);
    });
  });
}

static ArrayRef<int64_t> getShape(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

bool pooling::keepsDims(const Pool &pool) {
  constexpr size_t kAbsent = SIZE_MAX;
  SmallVector<size_t> dims =
      llvm::map_to_vector(llvm::seq(pool.dims.size()), [&](size_t dim) {
        return pool.dims[dim].outputLoop ? dim : kAbsent;
      });
  return pool.toResultDims<size_t>(dims, kAbsent) == dims;
}

std::optional<Member> Member::get(const Pool &pool) {
  Member member;
  member.pool = pool;
  member.last = pool.getLastOp();
  member.shape.assign(getShape(member.last.getResult(0)));
  member.innermost = pool.getInnermostDim();
  if (!keepsDims(pool) || llvm::is_contained(member.shape, 0))
    return std::nullopt;
  for (auto [index, dim] : llvm::enumerate(pool.dims)) {
    if (dim.window.outputSize.getConstant())
      member.shape[index] = dim.window.outputSize.getStatic();
    member.strides.push_back(hasStaticWindows(dim)
                                 ? std::optional(dim.window.stride)
                                 : std::nullopt);
  }
  member.ops = llvm::filter_to_vector(pool.getAllOps(), [&](Operation *op) {
    return isa<linalg::GenericOp, tensor::PadOp>(op);
  });
  if (llvm::any_of(member.ops, [&](Operation *op) {
        return op->getBlock() != member.last->getBlock();
      }))
    return std::nullopt;

  ReadFinder finder{member};
  if (!pool.hasTables)
    finder.add(pool.source,
               [&](unsigned dim) { return getTapReach(pool.dims[dim]); });
  for (linalg::GenericOp op : pool.getOps()) {
    finder.addOperands(op);
    finder.addExtracts(op);
  }
  return member;
}

std::optional<Member> Member::get(linalg::GenericOp elementwise) {
  if (elementwise.getNumResults() == 0 || elementwise.getNumLoops() == 0 ||
      !isElementwise(elementwise, /*isSpeculated=*/false) ||
      !getFullInput(elementwise))
    return std::nullopt;
  Member member;
  member.last = elementwise;
  member.ops = {elementwise};
  member.shape.assign(getShape(skipCasts(getFullInput(elementwise)->get())));
  if (llvm::is_contained(member.shape, 0))
    return std::nullopt;
  member.strides.assign(member.shape.size(), 1);
  member.innermost = member.shape.size() - 1;
  while (member.innermost > 0 && member.shape[member.innermost] == 1)
    --member.innermost;
  ReadFinder finder{member};
  finder.addOperands(elementwise);
  finder.addExtracts(elementwise);
  return member;
}

SmallVector<Member, 0>
pooling::matchMembers(ArrayRef<linalg::GenericOp> reductions) {
  SmallVector<Member, 0> members;
  DenseSet<Operation *> claimed;
  for (linalg::GenericOp reduction : llvm::reverse(reductions)) {
    std::optional<Pool> pool = llvm::expectedToOptional(Pool::match(reduction));
    if (!pool)
      continue;
    pool->epilogue.erase(
        llvm::find_if(pool->epilogue,
                      [&](Operation *op) { return claimed.contains(op); }),
        pool->epilogue.end());
    if (std::optional<Member> member = Member::get(*pool)) {
      claimed.insert_range(pool->epilogue);
      members.push_back(std::move(*member));
    }
  }
  std::reverse(members.begin(), members.end());
  return members;
}

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

Group::Group(SmallVector<Member, 0> unordered) : members(std::move(unordered)) {
  llvm::sort(members, [](const Member &lhs, const Member &rhs) {
    return lhs.last->isBeforeInBlock(rhs.last);
  });
  for (auto [number, member] : llvm::enumerate(members)) {
    ops.insert_range(member.ops);
    for (Operation *op : member.ops)
      if (isa<tensor::PadOp>(op) ||
          (member.pool && op == member.pool->prologue))
        shareable.insert(op);
    for (const Member::Read &read : member.reads)
      if (producers.contains(read.tensor))
        lastReaders[read.tensor] = number;
    for (Value result : member.getResults())
      producers[result] = number;
  }
  parts.assign(members.size(), SmallVector<Reach>(getRank()));
  for (unsigned dim : llvm::seq(getRank()))
    canCut.push_back(findParts(dim));
}

/// Fails unless all members that read a tensor move through it at one pace.
bool Group::findParts(unsigned dim) {
  // The positions of the group's inputs for each output of a member.
  SmallVector<int64_t> paces;
  int64_t slowest = 1;
  for (const Member &member : members) {
    std::optional<int64_t> pace;
    for (const Member::Read &read : member.reads) {
      auto producer = producers.find(read.tensor);
      if (producer == producers.end())
        continue;
      if (!read.reach[dim])
        return false;
      int64_t own = paces[producer->second] * read.reach[dim]->stride;
      if (pace && pace != own)
        return false;
      pace = own;
    }
    if (!member.strides[dim])
      return false;
    paces.push_back(pace.value_or(*member.strides[dim]));
    slowest = std::lcm(slowest, paces.back());
    if (slowest > kMaxScheduleFactor)
      return false;
  }

  for (unsigned number : llvm::reverse(llvm::seq<unsigned>(members.size()))) {
    Reach &own = parts[number][dim];
    own.stride = slowest / paces[number];
    if (own.before + own.after > kMaxBoxSize)
      return false;
    for (const Member::Read &read : members[number].reads) {
      auto producer = producers.find(read.tensor);
      if (producer == producers.end())
        continue;
      const Reach &reach = *read.reach[dim];
      Reach &part = parts[producer->second][dim];
      part.before =
          std::max(part.before, own.before * reach.stride + reach.before);
      part.after = std::max(part.after, own.after * reach.stride + reach.after);
    }
  }
  return true;
}

bool Group::contains(Operation *op) const {
  return ops.contains(
      members.front().last->getBlock()->findAncestorOpInBlock(*op));
}

bool Group::isReadOutside(Value tensor) const {
  Block *block = members.front().last->getBlock();
  return llvm::any_of(getReads(tensor), [&](OpOperand *read) {
    Operation *reader = block->findAncestorOpInBlock(*read->getOwner());
    return !ops.contains(reader) ||
           (shareable.contains(reader) && isReadOutside(reader->getResult(0)));
  });
}
