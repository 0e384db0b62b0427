//===- TilePools.cpp - Cut scheduled pools into tiles ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "../Builders/Mask.h"
#include "Buffers.h"
#include "GuardTables.h"
#include "Nests.h"

#include "pooling/Codegen/Support/LocalCleanUp.h"
#include "pooling/Codegen/Support/SizeAssertions.h"
#include "pooling/Window/BorderPad.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_TILEPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Guards move a tap onto the edge of the data, so there has to be one.
static void assertGuardsHaveData(const ScheduledPool &whole) {
  for (auto [dim, window] : llvm::enumerate(whole.windows)) {
    const PoolDim &known = whole.pool.dims[dim];
    if (window.hasLimitedBorder())
      if (Value fits = buildIsLess(
              whole.b, max(window.low, Index(whole.b, known.high)) - 1,
              window.borderLimit()))
        cf::AssertOp::create(
            whole.b, fits,
            ("the border of dimension " + Twine(dim) + " is too wide").str());
    if (!known.inverse && !window.hasBorder() &&
        !(whole.pool.padValue && known.isPooled()))
      continue;
    if (Value hasData = buildIsLess(whole.b, 0, window.inputSize))
      cf::AssertOp::create(
          whole.b, hasData,
          ("pooled dimension " + Twine(dim) + " is empty").str());
  }
}

static FailureOr<Pool> matchScheduled(linalg::GenericOp reduction) {
  llvm::Expected<Pool> pool = Pool::match(reduction);
  if (!pool)
    return reduction.emitError("has a schedule, but is no pool: ")
           << toString(pool.takeError());
  return std::move(*pool);
}

/// Leaves nothing but its results between the pool and other ops.
static LogicalResult isolate(linalg::GenericOp reduction) {
  FailureOr<Pool> pool = matchScheduled(reduction);
  if (failed(pool))
    return failure();
  SmallVector<Operation *> ops = pool->getAllOps();
  // A nest looks through casts, but trusts the sizes that they promise.
  for (Operation *op : ops)
    if (isa<tensor::CastOp>(op))
      assertSizes(op);
  // A nest may replace the source, from whose sizes a border is recognised.
  if (Border border = pool->getBorder(); border != Border::None) {
    Value padded =
        reduction.getMatchingOpOperand(cast<BlockArgument>(pool->tap))->get();
    markAsBorder(skipCasts(padded).getDefiningOp<tensor::PadOp>(), border);
  }
  guardTables(*pool);
  llvm::erase_if(ops, llvm::IsaPred<tensor::CastOp>);
  resolveResultSizes(ops);
  return success();
}

static GroupAttr getGroup(Operation *op) {
  return op->getAttrOfType<GroupAttr>(getGroupAttrName());
}

/// Returns the group of `reductions`, or why one nest cannot compute them.
static llvm::Expected<Group>
matchGroup(ArrayRef<linalg::GenericOp> reductions) {
  SmallVector<Member, 0> members = matchMembers(reductions);
  if (members.size() != reductions.size() ||
      !llvm::all_equal(llvm::map_to_vector(
          members, [](const Member &member) { return member.shape.size(); })))
    return llvm::createStringError(
        "its members and their sources do not all have one rank");
  Group group(std::move(members));
  if (llvm::Error error = checkGroup(group, getGroup(reductions[0]).getBox(),
                                     getScheduleTarget(reductions[0])))
    return error;
  return group;
}

namespace {
/// Builds nests, and leaves all ops that it finds until `eraseUnused`.
class Tiler {
public:
  explicit Tiler(bool inPlace) : inPlace(inPlace) {}

  LogicalResult tile(linalg::GenericOp reduction);
  LogicalResult tileGroup(ArrayRef<linalg::GenericOp> reductions);
  void replaceConcatenations() { concatenations.replace(replaced); }
  void eraseUnused();

private:
  FailureOr<BoundPool> bind(ImplicitLocOpBuilder &b, const Pool &pool);

  bool inPlace;
  Concatenations concatenations;
  /// The ops that must go once all pools are tiled, and those that may then be
  /// dead.
  SmallVector<Operation *> replaced, unread;
};
} // namespace

FailureOr<BoundPool> Tiler::bind(ImplicitLocOpBuilder &b, const Pool &pool) {
  TargetAttr target = getScheduleTarget(pool.reduction);
  FailureOr<ScheduleAttr> schedule = getCheckedSchedule(pool, target);
  if (failed(schedule))
    return failure();

  // The nest trusts the sizes of all its operands.
  llvm::for_each(pool.getOps(), assertSizes);
  b.setInsertionPoint(pool.reduction);
  BoundPool whole(
      ScheduledPool(b, pool, *schedule, target,
                    getRowLayout(pool, schedule->getOutputLanes(), target)));
  assertGuardsHaveData(whole);
  llvm::append_values(unread, pool.reduction, pool.getLastOp());
  return whole;
}

LogicalResult Tiler::tile(linalg::GenericOp reduction) {
  FailureOr<Pool> pool = matchScheduled(reduction);
  if (failed(pool))
    return failure();
  ImplicitLocOpBuilder b(reduction.getLoc(), reduction);
  FailureOr<BoundPool> bound = bind(b, *pool);
  if (failed(bound))
    return failure();
  BoundPool &whole = *bound;
  PoolBuffers buffers(whole, inPlace, concatenations,
                      [](Value) { return false; });

  std::optional<Sweeps> sweeps;
  if (llvm::none_of(whole.windows, [](const WindowAxis &window) {
        return window.outputSize.is(0);
      })) {
    if (whole.schedule.getTwoPasses())
      sweeps.emplace(whole);
    (whole.target.isGpu() ? buildGpuNest
                          : buildCpuNest)(whole, sweeps ? &*sweeps : nullptr);
  }
  buffers.replace(
      (sweeps ? sweeps->columns : whole).pool.getLastOp().getResults(),
      replaced);
  return success();
}

LogicalResult Tiler::tileGroup(ArrayRef<linalg::GenericOp> reductions) {
  linalg::GenericOp first = reductions.front();
  llvm::Expected<Group> group = matchGroup(reductions);
  // A group decides only speed, and one that was stored may not suit the
  // target.
  if (!group) {
    emitWarning(first.getLoc(), "the pools of this group are tiled apart: ")
        << toString(group.takeError());
    return success(llvm::all_of(reductions, [&](linalg::GenericOp reduction) {
      return succeeded(tile(reduction));
    }));
  }

  ImplicitLocOpBuilder b(first.getLoc(), first);
  std::vector<BoundPool> pools;
  SmallVector<Value> results;
  for (const Member &member : group->members) {
    FailureOr<BoundPool> bound = bind(b, *member.pool);
    if (failed(bound))
      return failure();
    pools.push_back(*bound);
    llvm::append_range(results, member.getResults());
  }
  GroupLayout layout(*group, getGroup(first).getBox(), pools.front().target);
  PoolBuffers buffers(pools, inPlace, concatenations, [&](Value tensor) {
    return layout.buffers.contains(tensor);
  });
  buildGroupNest(layout, pools);
  buffers.replace(results, replaced);
  // Nothing replaces what stays in scratch memory, so its casts must go too.
  size_t numKnown = unread.size();
  for (Value staged : llvm::make_first_range(layout.buffers))
    unread.push_back(staged.getDefiningOp());
  for (size_t next = numKnown; next < unread.size(); ++next)
    llvm::append_range(unread,
                       llvm::make_filter_range(unread[next]->getUsers(),
                                               llvm::IsaPred<tensor::CastOp>));
  return success();
}

void Tiler::eraseUnused() {
  // Assertions have asked for the sizes of what stays in scratch memory.
  resolveResultSizes(unread);
  for (Operation *op : replaced) {
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        unread.push_back(producer);
    op->erase();
  }
  eraseIfDead(unread);
}

namespace {
struct TilePass : pooling::impl::TilePassBase<TilePass> {
  using Base::Base;

  void runOnOperation() override {
    SetVector<linalg::GenericOp> scheduled;
    for (linalg::LinalgOp op :
         findReductions(getOperation(), /*takesAll=*/false))
      if (op->hasAttr(getScheduleAttrName()))
        if (linalg::GenericOp generic = generalize(op))
          scheduled.insert(generic);
    getOperation()->walk([&](TileOp op) {
      if (std::optional<Pool> tiled = llvm::expectedToOptional(
              Pool::matchBetween(op.getInputs(), op.getValues())))
        scheduled.remove(tiled->reduction);
    });
    if (scheduled.empty())
      return markAllAnalysesPreserved();
    for (linalg::GenericOp reduction : scheduled)
      if (failed(isolate(reduction)))
        return signalPassFailure();

    NewOps newOps(getOperation());
    Tiler tiler(inPlace);
    llvm::MapVector<std::pair<Block *, GroupAttr>,
                    SmallVector<linalg::GenericOp>>
        groups;
    for (linalg::GenericOp reduction : scheduled) {
      if (GroupAttr group = getGroup(reduction))
        groups[{reduction->getBlock(), group}].push_back(reduction);
      else if (failed(tiler.tile(reduction)))
        return signalPassFailure();
    }
    for (ArrayRef<linalg::GenericOp> members : llvm::make_second_range(groups))
      if (failed(tiler.tileGroup(members)))
        return signalPassFailure();
    tiler.replaceConcatenations();
    newOps.simplify();
    tiler.eraseUnused();
    numPools += scheduled.size();
  }
};
} // namespace
