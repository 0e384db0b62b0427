//===- Buffers.cpp - The memrefs of a pool on tensors ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Buffers.h"

#include "../Builders/Loops.h"
#include "../Match/Group.h"
#include "../Match/Neighbours.h"
#include "Slices.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace mlir;
using namespace mlir::pooling;
using bufferization::MaterializeInDestinationOp;

static MemRefType getDenseType(Value shaped) {
  auto type = cast<ShapedType>(shaped.getType());
  auto memref = dyn_cast<MemRefType>(type);
  return MemRefType::get(type.getShape(), type.getElementType(), AffineMap(),
                         memref ? memref.getMemorySpace() : Attribute());
}

static Value allocateLike(ImplicitLocOpBuilder &b, Value shaped) {
  return memref::AllocOp::create(
      b, getDenseType(shaped),
      decomposeMixedValues(isa<TensorType>(shaped.getType())
                               ? tensor::getMixedSizes(b, b.getLoc(), shaped)
                               : memref::getMixedSizes(b, b.getLoc(), shaped))
          .second);
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

Value PoolBuffers::toBuffer(Value tensor, bool isDense, bool isWritten) const {
  auto type = cast<TensorType>(tensor.getType());
  return viewAsMemRef(
      b, tensor,
      isDense ? getDenseType(tensor)
              : bufferization::getMemRefTypeWithFullyDynamicLayout(type),
      isWritten);
}

/// Returns `memref` with static strides where `isContiguous` says that a
/// dimension must follow on the next one without a gap. Strides that its type
/// leaves open are tested at run time, in a branch that folds away once
/// bufferisation knows them.
PoolBuffers::View PoolBuffers::conform(Value memref,
                                       ArrayRef<bool> isContiguous, bool isRead,
                                       bool mustCopy) const {
  auto type = cast<MemRefType>(memref.getType());
  if (type.getLayout().isIdentity() && !mustCopy)
    return {memref, memref};

  auto layout = memref::ExtractStridedMetadataOp::create(b, memref);
  SmallVector<OpFoldResult> sizes =
      memref::getMixedSizes(b, b.getLoc(), memref);
  SmallVector<OpFoldResult> given = layout.getConstifiedMixedStrides();
  SmallVector<OpFoldResult> strides = layout.getStrides();
  Value isCopy = arith::ConstantOp::create(b, b.getBoolAttr(mustCopy));
  auto requireZero = [&](const Index &index) {
    Value value = index.getValue(b);
    Value differs = b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ne,
                                                  value, Index(0).getValue(b));
    isCopy = b.createOrFold<arith::OrIOp>(isCopy, differs);
  };
  Index dense = 1;
  for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
    if (!isContiguous[dim]) {
      dense = Index(b, strides[dim]);
      requireZero(min(Index(b, given[dim]), 0));
    } else {
      strides[dim] = dense.getFoldResult(b);
      if (type.getDimSize(dim) != 1)
        requireZero(Index(b, given[dim]) - dense);
    }
    dense = dense * Index(b, sizes[dim]);
  }
  if (target.needsAlignedVectors()) {
    int64_t lanes = target.getVectorBits() / getBitWidth(type.getElementType());
    Index offset(b, layout.getConstifiedMixedOffset());
    requireZero(offset - floorDiv(offset, lanes) * lanes);
  }

  auto viewType = MemRefType::get(
      type.getShape(), type.getElementType(),
      b.getAttr<StridedLayoutAttr>(ShapedType::kDynamic,
                                   decomposeMixedValues(strides).first),
      type.getMemorySpace());
  auto view = [&]() -> Value {
    return memref::ReinterpretCastOp::create(
        b, viewType, layout.getBaseBuffer(), layout.getOffset(), sizes,
        strides);
  };
  auto copy = [&] {
    Value dense = allocateLike(b, memref);
    if (isRead)
      memref::CopyOp::create(b, memref, dense);
    return dense;
  };
  if (matchPattern(isCopy, m_Zero()))
    return {view(), memref};
  if (matchPattern(isCopy, m_One()))
    return {copy(), memref, isCopy};
  auto branch = scf::IfOp::create(b, viewType, isCopy, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(b,
                       memref::CastOp::create(b, viewType, copy()).getResult());
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(b, view());
  return {branch.getResult(0), memref, isCopy};
}

/// Returns the memref behind `tensor`, if nothing may write to it.
static Value getReadOnlyMemRef(Value tensor) {
  auto op = skipCasts(tensor).getDefiningOp<bufferization::ToTensorOp>();
  auto type = op ? dyn_cast<MemRefType>(op.getBuffer().getType()) : nullptr;
  return type && type.isStrided() && !op.getWritable() ? op.getBuffer()
                                                       : Value();
}

/// Whether bufferisation gives `tensor` a dense buffer of its own.
static bool isFresh(Value tensor) {
  auto result = dyn_cast<OpResult>(skipCasts(tensor));
  if (!result)
    return false;
  if (auto op = dyn_cast<DestinationStyleOpInterface>(result.getOwner()))
    return isFresh(op.getTiedOpOperand(result)->get());
  return isa<arith::ConstantOp, tensor::EmptyOp>(result.getOwner());
}

//===----------------------------------------------------------------------===//
// Destinations
//===----------------------------------------------------------------------===//

/// Whether only stores of whole results lie between the nest and `store`.
static bool canStoreEarly(Block::iterator nest, Operation *store) {
  return nest->getBlock() == store->getBlock() &&
         std::all_of(nest, store->getIterator(), [](Operation &op) {
           return isa<MaterializeInDestinationOp>(op) ||
                  isMemoryEffectFree(&op);
         });
}

/// Returns the tensor that the pool's own ops name as the place of `result`.
static Value getInit(const Pool &pool, Value result) {
  SmallVector<Operation *> ops = pool.getAllOps();
  for (result = skipCasts(result);
       llvm::is_contained(ops, result.getDefiningOp());
       result = skipCasts(result)) {
    auto op = result.getDefiningOp<DestinationStyleOpInterface>();
    if (!op)
      return {};
    result = op.getTiedOpOperand(cast<OpResult>(result))->get();
  }
  return isFresh(result) ? Value() : result;
}

/// Whether the nest may write into `tensor`, and if so notes that it does.
/// Bufferisation cannot see that the nest writes all its results at once, so
/// they share no tensor, and none goes into another.
bool PoolBuffers::claim(Value tensor) {
  Operation *producer = skipCasts(tensor).getDefiningOp();
  // A view of this folds to the memref, so no conflict would be seen either.
  if (auto op = dyn_cast_if_present<bufferization::ToTensorOp>(producer);
      op && (!op.getWritable() || getReads(op.getResult()).size() > 1))
    return false;
  return llvm::none_of(pools,
                       [&](const BoundPool &member) {
                         return member.pool.getLastOp() == producer;
                       }) &&
         claimed.insert(tensor).second;
}

PoolBuffers::Destination
PoolBuffers::findDestination(const Pool &pool, OpResult result,
                             ArrayRef<bool> isContiguous) {
  Operation *nest = &*b.getInsertionPoint();
  DominanceInfo dominance;
  auto isAvailable = [&](Value value) {
    return dominance.properlyDominates(value, nest);
  };
  SmallVector<OpOperand *> reads = getReads(result);
  Operation *user = reads.size() == 1 ? reads.front()->getOwner() : nullptr;

  if (auto store = dyn_cast_if_present<MaterializeInDestinationOp>(user)) {
    Value memref = store.getDest();
    auto type = dyn_cast<MemRefType>(memref.getType());
    if (type && type.isStrided() && isAvailable(memref) &&
        canStoreEarly(b.getInsertionPoint(), store)) {
      // Tiles overlap, so they cannot accumulate into what they also read.
      bool mayBeRead =
          !store.getRestrict() ||
          llvm::any_of(pools, [&](const BoundPool &member) {
            return llvm::is_contained(
                llvm::map_range(member.inputs, getReadOnlyMemRef), memref);
          });
      return {conform(memref, isContiguous, /*isRead=*/false, mayBeRead),
              {},
              store};
    }
  }

  Value tensor = getInit(pool, result), base = tensor;
  auto insert = dyn_cast_if_present<SubsetInsertionOpInterface>(user);
  if (insert && &insert.getSourceOperand() == reads.front() &&
      isa<TensorType>(insert.getDestinationOperand().get().getType()) &&
      llvm::all_of(insert.getValuesNeededToBuildSubsetExtraction(),
                   isAvailable)) {
    base = insert.getDestinationOperand().get();
    tensor = insert.buildSubsetExtraction(b, b.getLoc());
  }
  if (tensor && claim(base))
    return {conform(toBuffer(tensor, /*isDense=*/false, /*isWritten=*/true),
                    isContiguous, /*isRead=*/false),
            tensor};
  return {};
}

/// If only a `tensor.insert_slice` reads `result`, returns all of the tensor
/// that it goes into.
PoolBuffers::Destination PoolBuffers::findDenseSlice(BoundPool &whole,
                                                     OpResult result) {
  SmallVector<OpOperand *> reads = getReads(result);
  auto insert = reads.size() == 1
                    ? dyn_cast<tensor::InsertSliceOp>(reads[0]->getOwner())
                    : nullptr;
  if (!insert || reads[0] != &insert.getSourceMutable() ||
      insert.getSource() != result || !keepsDims(whole.pool) ||
      insert->getBlock() != b.getInsertionBlock() ||
      !DominanceInfo().properlyDominates(insert.getDest(),
                                         &*b.getInsertionPoint()))
    return {};
  Value base = insert.getDest();
  std::optional<SmallVector<Index>> shift = findShift(whole, insert, base);
  if (!shift ||
      !llvm::all_of_zip(insert.getStaticSizes(), whole.windows,
                        [](int64_t size, const WindowAxis &window) {
                          return window.outputSize.is(size);
                        }) ||
      !claim(base))
    return {};
  whole.destinationShifts[result.getResultNumber()] = *shift;
  Value memref = toBuffer(base, /*isDense=*/true, /*isWritten=*/true);
  return {{memref, memref}, base, insert, insert};
}

/// Whether the op of `use` would rather write in the tensor's place.
static bool updatesInPlace(OpOperand *use) {
  Operation *user = use->getOwner();
  if (auto op = dyn_cast<DestinationStyleOpInterface>(user))
    return op.isDpsInit(use);
  auto view = dyn_cast<bufferization::ToBufferOp>(user);
  return view ? !view.getReadOnly() : isa<LoopLikeOpInterface>(user);
}

PoolBuffers::Destination PoolBuffers::allocate(OpResult result, Value like) {
  if (llvm::none_of(getReads(result), updatesInPlace)) {
    Value memref = allocateLike(b, like);
    return {{memref, memref}};
  }
  // Only a buffer that bufferisation has allocated can be updated without a
  // copy.
  Value tensor = bufferization::AllocTensorOp::create(
      b, cast<RankedTensorType>(like.getType()),
      decomposeMixedValues(tensor::getMixedSizes(b, b.getLoc(), like)).second);
  Value memref = toBuffer(tensor, /*isDense=*/true, /*isWritten=*/true);
  return {{memref, memref}, tensor};
}

/// Returns the last op that the nest can precede: the first one after `pools`
/// that reads their results, or that might change or free their inputs.
static Operation *findLatestPlace(ArrayRef<BoundPool> pools) {
  Operation *next = pools.back().pool.getLastOp()->getNextNode();
  Block *block = next->getBlock();
  // The nests of later pools may already ask for the sizes of the results.
  DenseSet<Operation *> readers;
  SmallVector<Operation *> givers =
      llvm::map_to_vector(pools, [](const BoundPool &member) -> Operation * {
        return member.pool.getLastOp();
      });
  while (!givers.empty()) {
    for (Operation *user : givers.pop_back_val()->getUsers()) {
      if (isa<tensor::CastOp>(user))
        givers.push_back(user);
      else
        readers.insert(block->findAncestorOpInBlock(*user));
    }
  }
  while (next != &block->back() && !readers.contains(next) &&
         isMemoryEffectFree(next))
    next = next->getNextNode();
  return next;
}

/// Lanes run through the row, and aligned vectors also need aligned rows.
static SmallVector<bool> findRowDims(const BoundPool &whole) {
  return llvm::map_to_vector(
      llvm::seq(whole.pool.dims.size()), [&](size_t dim) {
        return dim >= whole.row.dim || whole.target.needsAlignedVectors();
      });
}

PoolBuffers::PoolBuffers(MutableArrayRef<BoundPool> pools, bool inPlace,
                         Concatenations &concatenations,
                         function_ref<bool(Value)> isStaged)
    : pools(pools), target(pools.front().target), b(pools.front().b) {
  // A destination may be computed after the pools' ops.
  bool isInserted = llvm::any_of(pools, [](const BoundPool &whole) {
    return llvm::any_of(whole.pool.getLastOp()->getUsers(),
                        llvm::IsaPred<tensor::InsertSliceOp>);
  });
  b.setInsertionPoint(inPlace || isInserted
                          ? findLatestPlace(pools)
                          : pools.back().pool.getLastOp()->getNextNode());

  // Destinations come first, so that bufferisation sees a conflict if one of
  // them shares memory with an input.
  for (BoundPool &whole : pools) {
    linalg::GenericOp last = whole.pool.getLastOp();
    SmallVector<bool> inResult =
        whole.pool.toResultDims<bool>(findRowDims(whole), false);
    std::fill(llvm::find(inResult, true), inResult.end(), true);
    for (OpResult result : last->getResults()) {
      Destination &own = destinations.emplace_back();
      whole.destinations.emplace_back();
      if (isStaged(result) || concatenations.bind(whole, result))
        continue;
      own = inPlace ? findDestination(whole.pool, result, inResult)
                    : findDenseSlice(whole, result);
      if (!own.view.memref)
        own = allocate(result, last.getTiedOpOperand(result)->get());
      whole.destinations.back() = own.view.memref;
    }
  }

  for (BoundPool &whole : pools) {
    // Merged dimensions are one run of memory.
    SmallVector<bool> inSource = findRowDims(whole);
    for (auto [isContiguous, dim] : llvm::zip_equal(inSource, whole.pool.dims))
      isContiguous |= dim.isMergedIntoNext;
    for (Value input : whole.inputs) {
      Value &view = whole.views.emplace_back();
      if (isStaged(skipCasts(input)))
        continue;
      if (auto slice = input.getDefiningOp<tensor::ExtractSliceOp>();
          slice && !inPlace && slice.getDroppedDims().none() &&
          whole.schedule.getBox().empty()) {
        if (auto shift = findShift(whole, slice, slice.getSource())) {
          whole.viewShifts[static_cast<int64_t>(whole.views.size()) - 1] =
              *shift;
          view = toBuffer(slice.getSource(), /*isDense=*/true,
                          /*isWritten=*/false);
          continue;
        }
      }
      Value memref = inPlace ? getReadOnlyMemRef(input) : Value();
      if (!memref)
        memref = toBuffer(input, /*isDense=*/!inPlace || isFresh(input),
                          /*isWritten=*/false);
      size_t rank = cast<ShapedType>(input.getType()).getRank();
      view = conform(memref,
                     rank == inSource.size() ? inSource
                                             : SmallVector<bool>(rank, true),
                     /*isRead=*/true)
                 .memref;
    }
  }
}

void PoolBuffers::replace(ValueRange results,
                          SmallVectorImpl<Operation *> &unused) const {
  for (auto [given, own] : llvm::zip_equal(results, destinations)) {
    if (!own.view.memref)
      continue;
    Value result = own.inserted ? own.inserted : given;
    if (own.view.isCopy) {
      OpBuilder::InsertionGuard guard(b);
      enterIf(b, matchPattern(own.view.isCopy, m_One()) ? Value()
                                                        : own.view.isCopy);
      memref::CopyOp::create(b, own.view.memref, own.view.original);
    }
    Value written = wrapAsTensor(b, own.view.original);
    // This tells bufferisation that the result lives in that tensor's buffer.
    // It becomes a copy of the buffer to itself, which folds away.
    if (own.tensor)
      written = linalg::CopyOp::create(b, written, own.tensor).getResult(0);
    if (written.getType() != result.getType())
      written = tensor::CastOp::create(b, result.getType(), written);
    result.replaceUsesWithIf(written, [](OpOperand &use) {
      auto tile = dyn_cast<TileOp>(use.getOwner());
      return !tile || use.getOperandNumber() >= tile.getValues().size();
    });
    gatherCasts(written.getDefiningOp());
    if (own.store)
      unused.push_back(own.store);
  }
}
