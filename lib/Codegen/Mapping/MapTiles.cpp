//===- MapTiles.cpp - Map tile loops to blocks and threads ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "../Builders/FlatMemRef.h"
#include "../Builders/Loops.h"
#include "Teams.h"

#include "pooling/Codegen/Match/Pool.h"
#include "pooling/Codegen/Support/Utils.h"
#include "pooling/Codegen/Target/Targets.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

namespace mlir::pooling {
#define GEN_PASS_DEF_MAPTILESPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Returns the trip counts of a parallel loop from 0 in steps of 1 that has no
/// results, or nothing for any other op.
static std::optional<SmallVector<Index>> getCounts(ImplicitLocOpBuilder &b,
                                                   Operation *op) {
  if (op->getNumResults() != 0)
    return std::nullopt;
  if (auto loop = dyn_cast<affine::AffineParallelOp>(op);
      loop && !loop.hasMinMaxBounds() &&
      llvm::all_of(loop.getSteps(), [](int64_t step) { return step == 1; }) &&
      llvm::all_of(loop.getLowerBoundsMap().getResults(),
                   [](AffineExpr begin) { return begin == 0; }))
    return llvm::map_to_vector(
        Index::fromMap(b, loop.getUpperBoundsMap(),
                       loop.getUpperBoundsOperands()),
        [&](const Index &count) { return Index(b, count.getFoldResult(b)); });
  if (auto loop = dyn_cast<scf::ParallelOp>(op);
      loop && llvm::all_of(loop.getLowerBound(), isZeroInteger) &&
      llvm::all_of(loop.getStep(), isOneInteger))
    return llvm::map_to_vector(loop.getUpperBound(),
                               [&](Value count) { return Index(b, count); });
  return std::nullopt;
}

static Index getProduct(ArrayRef<Index> counts) {
  return std::accumulate(counts.begin(), counts.end(), Index(1),
                         std::multiplies<>());
}

/// Moves the body of `loop` to `b`, as the iteration at `indices`.
static void inlineIteration(ImplicitLocOpBuilder &b, Operation *loop,
                            ArrayRef<Value> indices) {
  Block &body = loop->getRegion(0).front();
  body.getTerminator()->erase();
  IRRewriter(b).inlineBlockBefore(&body, b.getInsertionBlock(),
                                  b.getInsertionPoint(), indices);
  loop->erase();
}

static SmallVector<Value> getIndices(ImplicitLocOpBuilder &b,
                                     const Index &number,
                                     ArrayRef<Index> counts) {
  return llvm::map_to_vector(
      delinearize(b, number, counts),
      [&](const Index &index) { return index.getValue(b); });
}

namespace {
/// Turns one nest into a one-dimensional `gpu.launch`.
class NestMapper {
public:
  NestMapper(Operation *loop, MappingAttr mapping)
      : b(loop->getLoc(), loop), loop(loop), mapping(mapping),
        target(getTargetOrDefault(loop, TargetKind::Gpu)) {}

  LogicalResult map();

private:
  void enterLaunch(const Index &numBlocks);
  LogicalResult mapToThreads(ArrayRef<Index> counts);
  LogicalResult mapToBlocks(ArrayRef<Index> counts);
  LogicalResult shareLoop(Operation *inner, ArrayRef<Index> counts);
  LogicalResult shareCopy(memref::CopyOp copy);

  ImplicitLocOpBuilder b;
  Operation *loop;
  MappingAttr mapping;
  TargetAttr target;
  gpu::LaunchOp launch;
  Index block, thread;
};
} // namespace

void NestMapper::enterLaunch(const Index &numBlocks) {
  Value one = Index(1).getValue(b), blocks = numBlocks.getValue(b);
  launch = gpu::LaunchOp::create(
      b, blocks, one, one, Index(mapping.getBlock()).getValue(b), one, one);
  b.setInsertionPointToStart(&launch.getBody().front());
  b.setInsertionPoint(gpu::TerminatorOp::create(b));
  block = Index(b, launch.getBlockIds().x);
  thread = Index(b, launch.getThreadIds().x);
}

LogicalResult NestMapper::mapToThreads(ArrayRef<Index> counts) {
  int64_t split = mapping.getSplit(), stride = mapping.getSplitStride();
  auto teams = loop->getRegion(0).getOps<scf::ParallelOp>();
  if (split > 1 &&
      (!llvm::hasSingleElement(teams) || (*teams.begin()).getNumLoops() != 1 ||
       !isConstantIntValue((*teams.begin()).getUpperBound().front(), split)))
    return loop->emitOpError() << "needs one scf.parallel over the " << split
                               << " members of a team";

  Index numTiles = getProduct(counts);
  int64_t tilesPerBlock = mapping.getBlock() / split;
  enterLaunch(ceilDiv(numTiles, tilesPerBlock));
  Index number = thread, member;
  if (split > 1) {
    SmallVector<Index> place =
        delinearize(b, thread, {tilesPerBlock / stride, split, stride});
    member = place[1];
    number = place[0] * stride + place[2];
  }
  number = block * tilesPerBlock + number;
  bool fillsLastBlock =
      numTiles.getConstant() && numTiles.getStatic() % tilesPerBlock == 0;
  Value hasTile = fillsLastBlock ? Value() : buildIsLess(b, number, numTiles);
  if (split == 1) {
    SmallVector<Value> indices = getIndices(b, number, counts);
    enterIf(b, hasTile);
    inlineIteration(b, loop, indices);
    return success();
  }

  // Every thread must reach the shuffles, so spare ones redo the last tile.
  Value stores = buildAnd(b, hasTile, buildIsLess(b, member, 1));
  scf::ParallelOp team = *teams.begin();
  inlineIteration(
      b, loop,
      getIndices(b, hasTile ? min(number, numTiles - 1) : number, counts));
  Operation *firstAfter = team->getNextNode();
  b.setInsertionPoint(team);
  mapTeam(b, team, member.getValue(b), launch, mapping, target);

  b.setInsertionPoint(firstAfter);
  Block *rest =
      scf::IfOp::create(b, stores, /*withElseRegion=*/false).thenBlock();
  Block &body = launch.getBody().front();
  rest->getOperations().splice(rest->begin(), body.getOperations(),
                               firstAfter->getIterator(),
                               body.getTerminator()->getIterator());
  return success();
}

/// The threads of a block take turns at the iterations of `inner`.
LogicalResult NestMapper::shareLoop(Operation *inner, ArrayRef<Index> counts) {
  auto turns =
      scf::ForOp::create(b, thread.getValue(b), getProduct(counts).getValue(b),
                         Index(mapping.getBlock()).getValue(b));
  b.setInsertionPointToStart(turns.getBody());
  inlineIteration(b, inner,
                  getIndices(b, Index(b, turns.getInductionVar()), counts));
  // Quotients are no affine dimensions.
  return lowerAffine(turns);
}

/// Copies a run of memory, with neighbouring threads on neighbouring vectors.
LogicalResult NestMapper::shareCopy(memref::CopyOp copy) {
  auto type = dyn_cast<MemRefType>(copy.getSource().getType());
  if (!type || !type.hasStaticShape())
    return copy.emitOpError("needs static sizes to be shared by a block");
  auto locate = [&](Value memref) -> std::pair<FlatMemRef, Index> {
    auto part = memref.getDefiningOp<memref::SubViewOp>();
    FlatMemRef flat(b, target, part ? part.getSource() : memref);
    if (!part)
      return {flat, 0};
    return {flat, flat.getOffset(llvm::map_to_vector(
                      part.getMixedOffsets(),
                      [&](OpFoldResult offset) { return Index(b, offset); }))};
  };
  auto [from, fromFirst] = locate(copy.getSource());
  auto [to, toFirst] = locate(copy.getTarget());
  int64_t lanes =
      std::gcd(type.getNumElements(),
               target.getVectorBits() / getBitWidth(type.getElementType()));
  int64_t numVectors = type.getNumElements() / lanes, size = mapping.getBlock();

  // All loads are under way before the first store. In the last round, spare
  // threads load the last vector and store nothing.
  SmallVector<Value> vectors;
  for (int64_t round = 0; round < numVectors; round += size) {
    Index number = thread + round;
    if (round + size > numVectors)
      number = min(number, numVectors - 1);
    vectors.push_back(from.load(fromFirst + number * lanes, lanes));
  }
  for (auto [index, vector] : llvm::enumerate(vectors)) {
    int64_t round = static_cast<int64_t>(index) * size;
    if (round + size > numVectors)
      enterIf(b, buildIsLess(b, thread + round, numVectors));
    to.store(vector, toFirst + (thread + round) * lanes);
  }
  copy.erase();
  return success();
}

LogicalResult NestMapper::mapToBlocks(ArrayRef<Index> counts) {
  enterLaunch(getProduct(counts));
  inlineIteration(b, loop, getIndices(b, block, counts));
  bool needsBarrier = false;
  for (Operation &op : llvm::make_early_inc_range(launch.getBody().front())) {
    b.setInsertionPoint(&op);
    if (auto shared = dyn_cast<memref::AllocaOp>(op);
        shared &&
        gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(shared.getType())) {
      IRRewriter(b).replaceOp(shared, launch.addWorkgroupAttribution(
                                          shared.getType(), shared.getLoc()));
      continue;
    }
    auto copy = dyn_cast<memref::CopyOp>(op);
    std::optional<SmallVector<Index>> inner = getCounts(b, &op);
    if (!copy && !inner)
      continue;
    // Each step reads what the one before it wrote, except a copy out of shared
    // memory, which the next step does not wait for.
    if (needsBarrier)
      gpu::BarrierOp::create(b);
    needsBarrier = !copy || gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(
                                cast<MemRefType>(copy.getTarget().getType()));
    if (failed(copy ? shareCopy(copy) : shareLoop(&op, *inner)))
      return failure();
  }
  return success();
}

LogicalResult NestMapper::map() {
  std::optional<SmallVector<Index>> counts = getCounts(b, loop);
  if (!counts || !target.isGpu())
    return loop->emitOpError("has a mapping, which needs a parallel loop from "
                             "0 in steps of 1, and a GPU");
  if (containsOp(loop, llvm::IsaPred<TileOp>))
    return loop->emitOpError(
        "must have its tiles vectorised before it is mapped");
  if (failed(mapping.getWorker() == Worker::Threads ? mapToThreads(*counts)
                                                    : mapToBlocks(*counts)))
    return failure();
  eraseDeadOps(launch);
  return success();
}

namespace {
struct MapTilesPass : pooling::impl::MapTilesPassBase<MapTilesPass> {
  void runOnOperation() override {
    SmallVector<std::pair<Operation *, MappingAttr>> nests;
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto mapping = op->getAttrOfType<MappingAttr>(getMappingAttrName());
      if (!mapping)
        return WalkResult::advance();
      nests.emplace_back(op, mapping);
      return WalkResult::skip();
    });
    for (auto [loop, mapping] : nests)
      if (failed(NestMapper(loop, mapping).map()))
        return signalPassFailure();
    numLaunches += nests.size();
  }
};
} // namespace
