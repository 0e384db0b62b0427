//===- Neighbours.cpp - The elementwise ops around a pool -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Neighbours.h"

#include "Body.h"

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Support/Faults.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"

using namespace mlir;
using namespace mlir::pooling;

/// A prologue may run once for each window that holds an element. One that
/// calls the maths library is worth that up to this many times.
constexpr double kMaxCostlyOverlap = 4;

/// Whether a pad reads its own source again, which adds no reader.
static bool isReadOfBorder(OpOperand &use) {
  auto pad = dyn_cast<tensor::PadOp>(use.getOwner()->getParentOp());
  return pad && isa<tensor::ExtractOp>(use.getOwner()) &&
         skipCasts(pad.getSource()) == skipCasts(use.get());
}

SmallVector<OpOperand *> pooling::getReads(Value tensor) {
  SmallVector<OpOperand *> reads;
  for (OpOperand &use : tensor.getUses()) {
    if (auto cast = dyn_cast<tensor::CastOp>(use.getOwner()))
      reads.append(getReads(cast.getResult()));
    else if (!isa<tensor::DimOp>(use.getOwner()) && !isReadOfBorder(use))
      reads.push_back(&use);
  }
  return reads;
}

void pooling::gatherCasts(Operation *op) {
  for (Operation *user : llvm::to_vector(op->getUsers())) {
    if (isa<tensor::CastOp>(user)) {
      user->moveAfter(op);
      gatherCasts(user);
    }
  }
}

/// Whether `tensor` stands for a memref that some op may overwrite. A view of
/// it folds to that memref, so bufferisation would not see the nest's reads.
static bool mayBeOverwritten(Value tensor) {
  auto op = skipCasts(tensor).getDefiningOp<bufferization::ToTensorOp>();
  return op && op.getWritable() &&
         llvm::any_of(getReads(op.getResult()), [](OpOperand *read) {
           auto user = dyn_cast<DestinationStyleOpInterface>(read->getOwner());
           return user ? user.isDpsInit(read)
                       : !isa<tensor::ExtractOp, tensor::PadOp, TileOp,
                              bufferization::ToBufferOp,
                              bufferization::AllocTensorOp>(read->getOwner());
         });
}

Value pooling::viewAsMemRef(ImplicitLocOpBuilder &b, Value tensor, Type type,
                            bool isWritten) {
  if (!isWritten && mayBeOverwritten(tensor))
    tensor = bufferization::AllocTensorOp::create(
        b, cast<RankedTensorType>(tensor.getType()), ValueRange(), tensor);
  auto op = bufferization::ToBufferOp::create(b, type, tensor,
                                              /*read_only=*/!isWritten);
  // Bufferisation sees the nest's accesses only here. If CSE merged this op
  // with an earlier one, the tensor could be overwritten between the two.
  op->setDiscardableAttr("pooling.nest", DistinctAttr::create(b.getUnitAttr()));
  return op.getResult();
}

Value pooling::wrapAsTensor(OpBuilder &builder, Value memref) {
  return bufferization::ToTensorOp::create(
      builder, memref.getLoc(),
      memref::getTensorTypeFromMemRefType(memref.getType()), memref,
      /*restrict=*/true, /*writable=*/false);
}

Value pooling::createEmptyLike(OpBuilder &builder, Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  Location loc = tensor.getLoc();
  return tensor::EmptyOp::create(
      builder, loc, type, tensor::createDynamicDimValues(builder, loc, tensor));
}

/// Whether `divisor` follows from the position, and from no element, as the
/// count of an average does in upstream's lowering of TOSA.
static bool isCountOfTaps(Value divisor) {
  return !dependsOnElements(divisor) && dependsOn(divisor, [](Value value) {
    return static_cast<bool>(value.getDefiningOp<linalg::IndexOp>());
  });
}

/// Whether `op` needs a guard, which only plain loops give it.
static bool needsGuard(Operation *op) {
  auto read = dyn_cast<tensor::ExtractOp>(op);
  if (!read)
    return mayTrap(op) && !isCountOfTaps(op->getOperand(1));
  ArrayRef<int64_t> shape = read.getTensor().getType().getShape();
  return !llvm::all_of_zip(
      read.getIndices(), shape, [&](Value index, int64_t size) {
        return isPlainIndex(read, index) || isKnownBelow(index, size);
      });
}

bool pooling::isElementwise(linalg::GenericOp op, bool isSpeculated) {
  return op.hasPureTensorSemantics() && op.getNumReductionLoops() == 0 &&
         hasByteSizedElements(op) && hasPlainOperands(op) &&
         !findUnvectorizableOp(*op.getBody(), isSpeculated) &&
         !containsOp(op, needsGuard) &&
         llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
           return op.getMatchingIndexingMap(&init).isIdentity();
         });
}

linalg::GenericOp pooling::matchEpilogue(linalg::GenericOp producer) {
  SmallVector<OpOperand *> uses;
  for (Value result : producer.getResults())
    uses.append(getReads(result));
  auto op = uses.empty() ? linalg::GenericOp()
                         : dyn_cast<linalg::GenericOp>(uses[0]->getOwner());
  if (!op || op->getBlock() != producer->getBlock() ||
      op->getDiscardableAttr(getGroupAttrName()) !=
          producer->getDiscardableAttr(getGroupAttrName()) ||
      !isElementwise(op, /*isSpeculated=*/false))
    return {};
  bool readsInPlace = llvm::all_of(uses, [&](OpOperand *use) {
    return use->getOwner() == op && op.getMatchingIndexingMap(use).isIdentity();
  });
  return readsInPlace ? op : linalg::GenericOp();
}

/// Whether `op` belongs to the epilogue of some pool.
static bool isEpilogue(linalg::GenericOp op) {
  SetVector<linalg::GenericOp> chain;
  chain.insert(op);
  for (size_t i = 0; i < chain.size(); ++i) {
    for (Value operand : chain[i]->getOperands()) {
      auto producer = skipCasts(operand).getDefiningOp<linalg::GenericOp>();
      if (!producer || matchEpilogue(producer) != chain[i])
        continue;
      if (producer.getNumReductionLoops() == 0)
        chain.insert(producer);
      else if (llvm::expectedToOptional(matchReduction(producer)))
        return true;
    }
  }
  return false;
}

OpOperand *pooling::getFullInput(linalg::GenericOp op) {
  for (OpOperand *input : op.getDpsInputOperands()) {
    auto type = dyn_cast<RankedTensorType>(input->get().getType());
    if (type && type.getElementType().isIntOrFloat() &&
        op.payloadUsesValueFromOperand(input) &&
        op.getMatchingIndexingMap(input).isIdentity())
      return input;
  }
  return nullptr;
}

bool pooling::mayBeReadByPool(OpOperand *read) {
  Operation *reader = read->getOwner();
  if (isa<tensor::PadOp>(reader))
    return llvm::all_of(getReads(reader->getResult(0)), mayBeReadByPool);
  auto op = isa<tensor::ExtractOp>(reader)
                ? reader->getParentOfType<linalg::GenericOp>()
                : dyn_cast<linalg::GenericOp>(reader);
  return op && op.getNumReductionLoops() != 0;
}

bool pooling::callsLibrary(Operation &op) {
  return isa<math::MathDialect>(op.getDialect()) &&
         !isa<math::AbsFOp, math::AbsIOp, math::CeilOp, math::CopySignOp,
              math::FloorOp, math::FmaOp, math::RoundEvenOp, math::RoundOp,
              math::RsqrtOp, math::SqrtOp, math::TruncOp>(op);
}

/// Returns how many sliding windows hold one element.
static double getOverlap(const Pool &pool) {
  double overlap = 1;
  for (const PoolDim &dim : pool.dims)
    if (!dim.isWhole && !dim.start)
      overlap *=
          static_cast<double>(dim.window.kernel.getConstant().value_or(1)) /
          static_cast<double>(dim.window.stride);
  return overlap;
}

linalg::GenericOp pooling::matchPrologue(const Pool &pool) {
  auto op = pool.source.getDefiningOp<linalg::GenericOp>();
  // A lane that is masked off holds any value.
  if (!op || op.getNumResults() != 1 ||
      op->getBlock() != pool.reduction->getBlock() ||
      !isElementwise(op, /*isSpeculated=*/true) || !getFullInput(op) ||
      !llvm::all_of(getReads(pool.source), mayBeReadByPool) || isEpilogue(op))
    return {};
  bool isCostly = llvm::any_of(*op.getBody(), callsLibrary);
  return isCostly && getOverlap(pool) > kMaxCostlyOverlap ? linalg::GenericOp()
                                                          : op;
}
