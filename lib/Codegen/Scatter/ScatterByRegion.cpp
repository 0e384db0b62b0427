//===- ScatterByRegion.cpp - Clear a region, and scatter into it ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Scatter/Passes.h"

#include "Regions.h"
#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Support/LinalgForms.h"
#include "pooling/Support/ScatterMark.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_SCATTERBYREGIONPASS
#include "pooling/Codegen/Scatter/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Neighbouring windows mostly have the same winner, so each addition would
/// wait for the one before. This many distant runs of them take turns instead.
static constexpr int64_t kInterleavedRuns = 4;

/// Stores each value at its position in `result`, in row-major order.
static void buildStores(IndexBuilder &b, const Scatter &scatter,
                        Regions &regions, Value result) {
  Type type = getElementTypeOrSelf(result);
  Value values = b.viewFlat(scatter.values), channels = regions.channels;
  Value zero = b.constant(0);
  regions.forEach(/*startTask=*/{}, [&](const OwnedRegion &region) {
    Value nothing = b.reinterpret(
        arith::ConstantOp::create(b, b.getZeroAttr(getSignless(type))), type);
    b.loop(zero, b.mul(region.size, channels), [&](Value offset) {
      memref::StoreOp::create(b, nothing, result, b.add(region.offset, offset));
    });
    b.loop(region.firstSource, region.endSource, [&](Value source) {
      b.loop(zero, channels, [&](Value channel) {
        Value from = b.add(b.mul(source, channels), channel);
        Value position = regions.readPosition(from);
        Value own = b.sub(position, region.begin);
        auto branch = scf::IfOp::create(b, b.isLess(own, region.size),
                                        /*withElseRegion=*/true);
        OpBuilder::InsertionGuard guard(b);
        b.setInsertionPointToStart(branch.thenBlock());
        Value to = b.add(region.offset, b.add(b.mul(own, channels), channel));
        memref::StoreOp::create(b, memref::LoadOp::create(b, values, from),
                                result, to);
        b.setInsertionPointToStart(branch.elseBlock());
        cf::AssertOp::create(b, b.isLess(position, regions.positions),
                             scatter.badIndexMessage);
      });
    });
  });
}

namespace {
/// A task's running sums. Any number of terms may meet in one, so it is kept in
/// f64, and a sum of f64 terms keeps its rounding errors in a second f64.
class Sums {
public:
  /// Makes room for `size` sums in each of `numTasks` tasks.
  Sums(IndexBuilder &b, Type type, Value size, Value numTasks,
       int64_t maxStackBytes)
      : b(b), type(type), isCompensated(type.isF64()),
        width(b.constant(isCompensated ? 2 : 1)), length(b.mul(size, width)) {
    std::optional<int64_t> known = getConstantIntValue(length);
    if (!known || *known > maxStackBytes / int64_t{sizeof(double)})
      buffer = memref::AllocOp::create(
          b, ArrayRef<OpFoldResult>(getAsOpFoldResult(b.mul(numTasks, length))),
          b.getF64Type());
  }

  void startTask(Value task) {
    start = buffer ? b.mul(task, length) : b.constant(0);
    if (buffer)
      return;
    buffer = memref::AllocaOp::create(
        b, MemRefType::get(*getConstantIntValue(length), b.getF64Type()));
    buffer.getDefiningOp()->setDiscardableAttr(kScratchAttrName,
                                               b.getUnitAttr());
  }

  void clear() {
    Value zero = arith::ConstantOp::create(b, b.getF64FloatAttr(0));
    b.loop(b.constant(0), length, [&](Value offset) {
      memref::StoreOp::create(b, zero, buffer, b.add(start, offset));
    });
  }

  void add(Value number, Value term) {
    term = convertScalarToDtype(b, b.getLoc(), term, b.getF64Type(),
                                /*isUnsignedCast=*/false);
    Value offset = getOffset(number, 0);
    Value old = memref::LoadOp::create(b, buffer, offset);
    Value sum = arith::AddFOp::create(b, old, term);
    memref::StoreOp::create(b, sum, buffer, offset);
    if (!isCompensated)
      return;
    // Knuth's two-sum gives the exact error of that addition.
    Value ofTerm = arith::SubFOp::create(b, sum, old);
    Value ofOld = arith::SubFOp::create(b, sum, ofTerm);
    Value oldError = arith::SubFOp::create(b, old, ofOld);
    Value error = arith::AddFOp::create(b, oldError,
                                        arith::SubFOp::create(b, term, ofTerm));
    offset = getOffset(number, 1);
    error = arith::AddFOp::create(b, memref::LoadOp::create(b, buffer, offset),
                                  error);
    memref::StoreOp::create(b, error, buffer, offset);
  }

  Value read(Value number) {
    Value sum = memref::LoadOp::create(b, buffer, getOffset(number, 0));
    if (!isCompensated)
      return convertScalarToDtype(b, b.getLoc(), sum, type,
                                  /*isUnsignedCast=*/false);
    // The error of an infinite sum is NaN.
    Value error = memref::LoadOp::create(b, buffer, getOffset(number, 1));
    Value isNaN =
        arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, error, error);
    return b.select(isNaN, sum, arith::AddFOp::create(b, sum, error));
  }

private:
  Value getOffset(Value number, int64_t word) {
    Value first = b.add(start, b.mul(number, width));
    return b.add(first, b.constant(word));
  }

  IndexBuilder &b;
  Type type;
  bool isCompensated;
  Value width, length, buffer, start;
};
} // namespace

/// Sums the values of each position into `result`. Other ops check the indices.
static void buildSums(IndexBuilder &b, const Scatter &scatter, Regions &regions,
                      Value result, TargetAttr target) {
  bool isUniform = !isa<TensorType>(scatter.values.getType());
  Value values = isUniform ? scatter.values : b.viewFlat(scatter.values);
  Value channels = regions.channels, zero = b.constant(0);
  // One more position takes the values of other regions, which saves a branch.
  Sums sums(b, getElementTypeOrSelf(result),
            b.mul(b.add(regions.maxRegionSize, b.constant(1)), channels),
            regions.numTasks, target.getScratchBytes());

  auto buildRegion = [&](const OwnedRegion &region) {
    auto addSource = [&](Value source) {
      b.loop(zero, channels, [&](Value channel) {
        Value from = b.add(b.mul(source, channels), channel);
        Value own =
            b.min(b.sub(regions.readPosition(from), region.begin), region.size);
        Value term =
            isUniform ? values : Value(memref::LoadOp::create(b, values, from));
        sums.add(b.add(b.mul(own, channels), channel), term);
      });
    };
    sums.clear();
    Value next = region.firstSource;
    if (isOneInteger(channels)) {
      Value run =
          b.div(b.sub(region.endSource, next), b.constant(kInterleavedRuns));
      b.loop(next, b.add(next, run), [&](Value source) {
        for (int64_t turn : llvm::seq(kInterleavedRuns))
          addSource(b.add(source, b.mul(run, b.constant(turn))));
      });
      next = b.add(next, b.mul(run, b.constant(kInterleavedRuns)));
    }
    b.loop(next, region.endSource, addSource);
    b.loop(zero, b.mul(region.size, channels), [&](Value offset) {
      Value sum = sums.read(offset);
      memref::StoreOp::create(b, sum, result, b.add(region.offset, offset));
    });
  };
  regions.forEach([&](Value task) { sums.startTask(task); }, buildRegion);
}

/// Returns the sizes of the result of `op`, without keeping its fill alive.
static SmallVector<Value> getResultShape(IndexBuilder &b,
                                         linalg::GenericOp op) {
  Value init = op.getOutputs().front();
  if (auto fill = init.getDefiningOp<linalg::FillOp>())
    init = fill.output();
  auto empty = init.getDefiningOp<tensor::EmptyOp>();
  return getValueOrCreateConstantIndexOp(
      b, b.getLoc(),
      empty ? empty.getMixedSizes()
            : tensor::getMixedSizes(b, b.getLoc(), init));
}

/// Erases `op`, and then the ops that only it used.
static void eraseWithProducers(Operation *op) {
  SetVector<Operation *> unused;
  auto erase = [&](Operation *root) {
    for (Value operand : root->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        unused.insert(producer);
    root->erase();
  };
  erase(op);
  while (!unused.empty())
    if (Operation *next = unused.pop_back_val(); isOpTriviallyDead(next))
      erase(next);
}

/// A gradient's gather runs on vectors, so it wins until many windows overlap.
/// With channels last it needs no shuffles, and a region is less likely to fit
/// in a cache.
static bool beatsGather(Scatter &scatter) {
  int64_t rank = scatter.gather.getNumParallelLoops();
  bool hasChannels = scatter.dims.back() != rank - 1;
  return !scatter.adds || scatter.overlap > (hasChannels ? 36 : 16);
}

static void replaceGather(const Scatter &scatter, TargetAttr target) {
  linalg::GenericOp gather = scatter.gather;
  IndexBuilder b(gather.getLoc(), gather);
  auto type = cast<RankedTensorType>(gather.getResult(0).getType());
  SmallVector<Value> shape = getResultShape(b, gather), dynamicSizes;
  for (auto [size, known] : llvm::zip_equal(shape, type.getShape()))
    if (ShapedType::isDynamic(known))
      dynamicSizes.push_back(size);
  auto buffer = memref::AllocOp::create(
      b, MemRefType::get(type.getShape(), type.getElementType()), dynamicSizes);
  Value flat = buffer;
  if (type.getRank() > 1) {
    ReassociationIndices dims = llvm::to_vector(llvm::seq(type.getRank()));
    flat = memref::CollapseShapeOp::create(b, flat, dims);
  }

  Regions regions(b, scatter, shape);
  if (scatter.adds)
    buildSums(b, scatter, regions, flat, target);
  else
    buildStores(b, scatter, regions, flat);
  gather->replaceAllUsesWith(bufferization::ToTensorOp::create(
      b, type, buffer, /*restrict=*/true, /*writable=*/true));

  // Folding has left some of the new ops unused.
  for (Operation *next = gather->getPrevNode(); next != buffer;)
    std::exchange(next, next->getPrevNode())
        ->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
          if (isOpTriviallyDead(op))
            op->erase();
        });
  // The ops that find the winners write to memory, so they are never dead.
  for (Operation *op : scatter.winnerOps)
    op->erase();
  eraseWithProducers(gather);
}

namespace {
struct ScatterByRegionPass
    : pooling::impl::ScatterByRegionPassBase<ScatterByRegionPass> {
  void runOnOperation() override {
    // A replacement erases only ops that the walk has passed.
    getOperation()->walk([](linalg::GenericOp op) {
      FailureOr<Scatter> scatter = Scatter::match(op);
      op->removeDiscardableAttr(kScatterAttrName);
      if (failed(scatter) || !beatsGather(*scatter))
        return;
      if (TargetAttr target = TargetAttr::lookup(op); target && !target.isGpu())
        replaceGather(*scatter, target);
    });
  }
};
} // namespace
